/* Classes of characters as in ASCII, whatever the locale. */
#ifndef OCR_BASE_ASCII_H
#define OCR_BASE_ASCII_H

#include <stdbool.h>
#include <stdint.h>

static inline bool ocr_is_digit(uint32_t c)
{
    return c >= '0' && c <= '9';
}

static inline bool ocr_is_ascii_letter(uint32_t c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

#endif
