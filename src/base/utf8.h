/* UTF-8, whatever the locale is. */
#ifndef OCR_BASE_UTF8_H
#define OCR_BASE_UTF8_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { OCR_REPLACEMENT = 0xFFFD, OCR_CODE_POINTS = 0x110000 };

/* Returns the character at *text, which must not be the final NUL, and steps past it. A byte that
 * starts no valid character gives OCR_REPLACEMENT, and a step of one. */
uint32_t ocr_utf8_next(const char **text);

/* Writes one to four bytes, with no NUL, and returns how many. */
size_t ocr_utf8_put(uint32_t c, char *bytes);

/* The number of characters. */
size_t ocr_utf8_length(const char *text);

/* Whether a character is a letter of Hebrew, Arabic or the like, and whether a text has one. */
bool ocr_is_right_to_left(uint32_t c);
bool ocr_utf8_has_right_to_left(const char *text);

/* The text in Normalization Form C, from malloc. NULL without memory, or if it is not UTF-8. */
char *ocr_utf8_nfc(const char *text);

#endif
