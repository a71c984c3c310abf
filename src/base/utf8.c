#include "base/utf8.h"

#include <utf8proc.h>

uint32_t ocr_utf8_next(const char **text)
{
    utf8proc_int32_t c;
    utf8proc_ssize_t size = utf8proc_iterate((const utf8proc_uint8_t *)*text, -1, &c);
    *text += size > 0 ? size : 1;
    return size > 0 ? (uint32_t)c : OCR_REPLACEMENT;
}

size_t ocr_utf8_put(uint32_t c, char *bytes)
{
    return (size_t)utf8proc_encode_char((utf8proc_int32_t)c, (utf8proc_uint8_t *)bytes);
}

size_t ocr_utf8_length(const char *text)
{
    size_t length = 0;
    for (; *text; length++)
        ocr_utf8_next(&text);
    return length;
}

bool ocr_is_right_to_left(uint32_t c)
{
    int bidi = utf8proc_get_property((utf8proc_int32_t)c)->bidi_class;
    return bidi == UTF8PROC_BIDI_CLASS_R || bidi == UTF8PROC_BIDI_CLASS_AL;
}

bool ocr_utf8_has_right_to_left(const char *text)
{
    while (*text)
        if (ocr_is_right_to_left(ocr_utf8_next(&text)))
            return true;
    return false;
}

char *ocr_utf8_nfc(const char *text)
{
    return (char *)utf8proc_NFC((const utf8proc_uint8_t *)text);
}
