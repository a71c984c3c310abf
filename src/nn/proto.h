/* Reads the Protocol Buffers wire format in place. */
#ifndef OCR_NN_PROTO_H
#define OCR_NN_PROTO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *at, *end;
    bool *broken; /* set by any bad length; shared with the messages inside */
} pb_message;

enum { PB_VARINT = 0, PB_FIXED64 = 1, PB_BYTES = 2, PB_FIXED32 = 5 };

typedef struct {
    uint64_t number;
    int wire;
    uint64_t value;  /* 0 for PB_BYTES */
    pb_message body; /* the payload; empty only for empty bytes */
} pb_field;

/* False at the end, and once anything is broken. */
bool pb_next(pb_message *message, pb_field *field);
/* The next field with this number. */
bool pb_find(pb_message *message, uint64_t number, pb_field *field);
size_t pb_count(pb_message message, uint64_t number);

/* Walks a repeated number field, whether packed or not. */
typedef struct {
    pb_message message;
    uint64_t number;
    int wire;
    pb_message run;
} pb_numbers;

pb_numbers pb_numbers_of(pb_message message, uint64_t number, int wire);
bool pb_next_number(pb_numbers *numbers, uint64_t *value);
size_t pb_count_numbers(pb_numbers numbers);

static inline size_t pb_size(pb_message message)
{
    return (size_t)(message.end - message.at);
}

#endif
