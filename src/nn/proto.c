#include "nn/proto.h"

static bool broken(pb_message *message)
{
    *message->broken = true;
    return false;
}

static inline bool read_varint(pb_message *message, uint64_t *value)
{
    if (message->at < message->end && *message->at < 128) {
        *value = *message->at++;
        return true;
    }
    *value = 0;
    for (int shift = 0; shift < 64 && message->at < message->end; shift += 7) {
        uint8_t byte = *message->at++;
        *value |= (uint64_t)(byte & 127) << shift;
        if (byte < 128)
            return true;
    }
    return broken(message);
}

static bool read_number(pb_message *message, int wire, uint64_t *value)
{
    if (wire == PB_VARINT)
        return read_varint(message, value);
    size_t size = wire == PB_FIXED32 ? 4 : 8;
    if ((wire != PB_FIXED32 && wire != PB_FIXED64) || pb_size(*message) < size)
        return broken(message);
    *value = 0;
    for (size_t i = 0; i < size; i++)
        *value |= (uint64_t)*message->at++ << (8 * i);
    return true;
}

static inline bool next_field(pb_message *message, pb_field *field)
{
    uint64_t key, size;
    if (message->at == message->end || *message->broken || !read_varint(message, &key))
        return false;
    *field = (pb_field){.number = key >> 3, .wire = (int)(key & 7), .body = *message};
    if (field->wire == PB_BYTES) {
        if (!read_varint(message, &size) || size > pb_size(*message))
            return broken(message);
        field->body.at = message->at;
        message->at += size;
    } else if (!read_number(message, field->wire, &field->value)) {
        return false;
    }
    field->body.end = message->at;
    return true;
}

bool pb_next(pb_message *message, pb_field *field)
{
    return next_field(message, field);
}

/* On copies, which stay in registers while fields are passed over. */
__attribute__((flatten)) bool pb_find(pb_message *message, uint64_t number, pb_field *field)
{
    pb_message rest = *message;
    pb_field next;
    bool found = false;
    while (!found && next_field(&rest, &next))
        found = next.number == number;
    *message = rest;
    if (found)
        *field = next;
    return found;
}

size_t pb_count(pb_message message, uint64_t number)
{
    size_t count = 0;
    for (pb_field field; pb_find(&message, number, &field);)
        count++;
    return count;
}

pb_numbers pb_numbers_of(pb_message message, uint64_t number, int wire)
{
    return (pb_numbers){message, number, wire, {message.at, message.at, message.broken}};
}

bool pb_next_number(pb_numbers *numbers, uint64_t *value)
{
    while (numbers->run.at == numbers->run.end) {
        pb_field field;
        if (!pb_find(&numbers->message, numbers->number, &field))
            return false;
        numbers->run = field.body;
    }
    return read_number(&numbers->run, numbers->wire, value);
}

size_t pb_count_numbers(pb_numbers numbers)
{
    size_t count = 0;
    for (uint64_t value; pb_next_number(&numbers, &value);)
        count++;
    return count;
}
