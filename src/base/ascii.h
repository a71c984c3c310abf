/* Classes of characters as in ASCII, whatever the locale. */
#ifndef OCR_BASE_ASCII_H
#define OCR_BASE_ASCII_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static inline bool ocr_is_digit(uint32_t c)
{
    return c >= '0' && c <= '9';
}

static inline bool ocr_is_ascii_letter(uint32_t c)
{
    return (c | 0x20) >= 'a' && (c | 0x20) <= 'z';
}

static inline bool ocr_is_ascii_alphanumeric(uint32_t c)
{
    return ocr_is_digit(c) || ocr_is_ascii_letter(c);
}

/* Whether `c` is one of the ASCII `characters`. */
static inline bool ocr_is_among(uint32_t c, const char *characters)
{
    return c > 0 && c < 0x80 && strchr(characters, (int)c);
}

/* True of an empty text too. */
static inline bool ocr_is_all_digits(const char *text)
{
    return !text[strspn(text, "0123456789")];
}

#endif
