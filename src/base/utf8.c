#include "base/utf8.h"

static size_t size_of(uint32_t c)
{
    return 1 + (c >= 0x80) + (c >= 0x800) + (c >= 0x10000);
}

uint32_t ocr_utf8_next(const char **text)
{
    const uint8_t *bytes = (const uint8_t *)(*text)++;
    if (bytes[0] < 0x80)
        return bytes[0];
    if (bytes[0] < 0xC0 || bytes[0] >= 0xF8)
        return OCR_REPLACEMENT;
    size_t size = 2 + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    uint32_t c = bytes[0] & (0x7FU >> size);
    for (size_t i = 1; i < size; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return OCR_REPLACEMENT;
        c = c << 6 | (bytes[i] & 0x3F);
    }
    if (size != size_of(c) || c >= OCR_CODE_POINTS || (c >= 0xD800 && c < 0xE000))
        return OCR_REPLACEMENT;
    *text += size - 1;
    return c;
}

size_t ocr_utf8_put(uint32_t c, char *bytes)
{
    size_t size = size_of(c);
    for (size_t i = size - 1; i > 0; i--, c >>= 6)
        bytes[i] = (char)(0x80 | (c & 0x3F));
    bytes[0] = (char)(size == 1 ? c : c | 0xFF00U >> size);
    return size;
}

size_t ocr_utf8_length(const char *text)
{
    size_t length = 0;
    for (; *text; length++)
        ocr_utf8_next(&text);
    return length;
}
