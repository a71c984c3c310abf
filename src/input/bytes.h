/* A run of bytes that belongs to someone else, and the integers in it. */
#ifndef OCR_INPUT_BYTES_H
#define OCR_INPUT_BYTES_H

#include "base/ascii.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    const uint8_t *data;
    size_t size;
} ocr_bytes;

static inline bool ocr_bytes_hold(ocr_bytes bytes, size_t at, size_t count)
{
    return at <= bytes.size && count <= bytes.size - at;
}

/* Whether a string literal, which may hold NULs, stands at an offset. */
#define OCR_BYTES_MATCH(bytes, at, literal)                                                        \
    (ocr_bytes_hold(bytes, at, sizeof(literal) - 1) &&                                             \
     memcmp((bytes).data + (at), literal, sizeof(literal) - 1) == 0)

/* An unsigned integer of one to four bytes; 0 if it reaches past the end. */
static inline uint32_t ocr_bytes_number(ocr_bytes bytes, size_t at, size_t count, bool big_endian)
{
    uint32_t value = 0;
    if (ocr_bytes_hold(bytes, at, count))
        for (size_t i = 0; i < count; i++)
            value = value << 8 | bytes.data[at + (big_endian ? i : count - 1 - i)];
    return value;
}

static inline uint32_t ocr_bytes_be(ocr_bytes bytes, size_t at, size_t count)
{
    return ocr_bytes_number(bytes, at, count, true);
}

static inline uint32_t ocr_bytes_le(ocr_bytes bytes, size_t at, size_t count)
{
    return ocr_bytes_number(bytes, at, count, false);
}

/* As in ASCII, whatever the locale. */
static inline bool ocr_is_space(uint32_t byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

#endif
