#include "model/alphabet.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 256, MAX_CLASS_BYTES = 64 };

/* The bytes of the first character, or 0 if it is a control character or not UTF-8. */
static size_t printable_length(const char *text, size_t available)
{
    static const uint32_t least[] = {0, 0x20, 0xA0, 0x800, 0x10000};
    const unsigned char *bytes = (const unsigned char *)text;
    size_t length = bytes[0] < 0x80 ? 1 : (size_t)__builtin_clz(~((unsigned)bytes[0] << 24));
    if ((bytes[0] & 0xC0) == 0x80 || length > 4 || length > available)
        return 0;
    uint32_t code = length == 1 ? bytes[0] : bytes[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3F);
    }
    bool surrogate = code >= 0xD800 && code < 0xE000;
    return code < least[length] || code > 0x10FFFF || surrogate ? 0 : length;
}

static ocr_status append(model_recognizer *recognizer, const char *text, size_t length,
                         ocr_error *err)
{
    size_t count = recognizer->classes;
    if (count == MODEL_MAX_CLASSES)
        return ocr_fail(err, OCR_ERR_LIMIT, "the alphabet has over %d classes", MODEL_MAX_CLASSES);
    if (count == 0 || (count >= FIRST_CAPACITY && (count & (count - 1)) == 0)) {
        char **grown =
            realloc(recognizer->alphabet, (count ? 2 * count : FIRST_CAPACITY) * sizeof *grown);
        if (!grown)
            return ocr_no_memory(err);
        recognizer->alphabet = grown;
    }
    recognizer->alphabet[count] = strndup(text, length);
    if (!recognizer->alphabet[count])
        return ocr_no_memory(err);
    recognizer->classes++;
    return OCR_OK;
}

ocr_status model_alphabet_add(model_recognizer *recognizer, const char *text, size_t length,
                              ocr_error *err)
{
    if (recognizer->classes == 0 && append(recognizer, "", 0, err))
        return OCR_ERR_MEMORY;
    if (length > MAX_CLASS_BYTES)
        return ocr_fail(err, OCR_ERR_LIMIT, "class %zu of the alphabet is longer than %d bytes",
                        recognizer->classes, MAX_CLASS_BYTES);
    for (size_t at = 0, step; at < length; at += step) {
        step = printable_length(text + at, length - at);
        if (step == 0)
            return ocr_fail(err, OCR_ERR_CORRUPT,
                            "class %zu of the alphabet is a control character or not UTF-8",
                            recognizer->classes);
    }
    return append(recognizer, text, length, err);
}

ocr_status model_alphabet_add_characters(model_recognizer *recognizer, const char *text,
                                         ocr_error *err)
{
    ocr_status status = OCR_OK;
    for (const char *end = text + strlen(text); text < end && status == OCR_OK;) {
        size_t length = printable_length(text, (size_t)(end - text));
        status = model_alphabet_add(recognizer, text, length ? length : 1, err);
        text += length;
    }
    return status;
}

ocr_status model_alphabet_add_lines(model_recognizer *recognizer, const char *text, size_t length,
                                    ocr_error *err)
{
    ocr_status status = OCR_OK;
    size_t at = length >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    while (length > at && (text[length - 1] == '\n' || text[length - 1] == '\r'))
        length--;
    while (at < length && status == OCR_OK) {
        const char *newline = memchr(text + at, '\n', length - at);
        size_t end = newline ? (size_t)(newline - text) : length;
        size_t carriage_return = end > at && text[end - 1] == '\r';
        status = model_alphabet_add(recognizer, text + at, end - at - carriage_return, err);
        at = end + 1;
    }
    return status;
}

void model_alphabet_clear(model_recognizer *recognizer)
{
    for (size_t i = 0; i < recognizer->classes; i++)
        free(recognizer->alphabet[i]);
    free(recognizer->alphabet);
    recognizer->alphabet = NULL;
    recognizer->classes = 0;
}
