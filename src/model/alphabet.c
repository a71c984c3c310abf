#include "model/alphabet.h"

#include "base/utf8.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 256, MAX_CLASS_BYTES = 64 };

static bool is_printable(const char *text, size_t length)
{
    for (const char *at = text, *end = text + length; at < end;) {
        const char *start = at;
        uint32_t c = *at ? ocr_utf8_next(&at) : 0;
        if (c < 0x20 || (c >= 0x7F && c < 0xA0) || (c == OCR_REPLACEMENT && at - start == 1))
            return false;
    }
    return true;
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
    char terminated[MAX_CLASS_BYTES + 1] = "";
    memcpy(terminated, text, length);
    if (!is_printable(terminated, length))
        return ocr_fail(err, OCR_ERR_CORRUPT,
                        "class %zu of the alphabet is a control character or not UTF-8",
                        recognizer->classes);
    return append(recognizer, text, length, err);
}

ocr_status model_alphabet_add_characters(model_recognizer *recognizer, const char *text,
                                         ocr_error *err)
{
    ocr_status status = OCR_OK;
    while (*text && status == OCR_OK) {
        const char *start = text;
        ocr_utf8_next(&text);
        status = model_alphabet_add(recognizer, start, (size_t)(text - start), err);
    }
    return status;
}

size_t model_alphabet_find(const model_recognizer *recognizer, const char *text)
{
    for (size_t i = 1; i < recognizer->classes; i++)
        if (strcmp(recognizer->alphabet[i], text) == 0)
            return i;
    return 0;
}

/* A line of nothing but blanks keeps its first, since that is how the space is written. */
static size_t trimmed_length(const char *line, size_t length)
{
    while (length > 1 && (line[length - 1] == ' ' || line[length - 1] == '\t'))
        length--;
    return length;
}

/* Editors trim the space's line to nothing, and all words would run together. */
static ocr_status restore_space(model_recognizer *recognizer, ocr_error *err)
{
    size_t empty = model_alphabet_find(recognizer, "");
    if (empty == 0 || model_alphabet_find(recognizer, " "))
        return OCR_OK;
    char *space = strdup(" ");
    if (!space)
        return ocr_no_memory(err);
    free(recognizer->alphabet[empty]);
    recognizer->alphabet[empty] = space;
    return OCR_OK;
}

ocr_status model_alphabet_add_lines(model_recognizer *recognizer, const char *text, size_t length,
                                    ocr_error *err)
{
    ocr_status status = OCR_OK;
    size_t at = length >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    while (length > at && (text[length - 1] == '\n' || text[length - 1] == '\r'))
        length--;
    while (at < length && status == OCR_OK) {
        size_t end = at;
        while (end < length && text[end] != '\n' && text[end] != '\r')
            end++;
        status =
            model_alphabet_add(recognizer, text + at, trimmed_length(text + at, end - at), err);
        at = end + 1 + (end + 1 < length && text[end] == '\r' && text[end + 1] == '\n');
    }
    return status == OCR_OK ? restore_space(recognizer, err) : status;
}

void model_alphabet_clear(model_recognizer *recognizer)
{
    for (size_t i = 0; i < recognizer->classes; i++)
        free(recognizer->alphabet[i]);
    free(recognizer->alphabet);
    recognizer->alphabet = NULL;
    recognizer->classes = 0;
}
