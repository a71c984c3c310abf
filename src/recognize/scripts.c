#include "recognize/scripts.h"

#include "base/utf8.h"
#include "page/script.h"
#include "recognize/bidi.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

/* Wide and fullwidth characters, but for Hangul: Korean has spaces. */
static bool is_unspaced(const model_recognizer *recognizer, const recognize_glyph *glyph)
{
    uint32_t c = model_character_of(recognizer, glyph->class);
    return c >= 0x80 && utf8proc_charwidth((utf8proc_int32_t)c) == 2 &&
           !ocr_script_is(ocr_script_of(c), "Hang");
}

void remove_cjk_spaces(const model_recognizer *recognizer, recognize_reading *reading)
{
    recognize_glyph *glyphs = reading->glyphs;
    for (size_t i = 0, count = 0, words_end = 0, all = reading->count; i < all; i++) {
        if (words_end > 0 && is_unspaced(recognizer, &glyphs[i]) &&
            is_unspaced(recognizer, &glyphs[words_end - 1]))
            count = words_end;
        glyphs[count++] = glyphs[i];
        if (!recognize_is_space(recognizer, glyphs[i].class))
            words_end = count;
        reading->count = count;
    }
}

/* `text` is in logical order; its character i stood in the word owners[from[i]]. */
static bool rebuild(ocr_line *line, const uint32_t *text, const int *from, const int *owners,
                    int count)
{
    ocr_word *words = calloc((size_t)count + 1, sizeof *words);
    char *joined = calloc((size_t)count + 1, 4);
    if (!words || !joined) {
        free(words);
        free(joined);
        return false;
    }
    bool done = true;
    size_t word_count = 0;
    char *next = joined;
    for (int i = 0; i < count; i++) {
        if (text[i] == ' ')
            continue;
        if (word_count > 0)
            *next++ = ' ';
        const char *start = next;
        ocr_word *word = &words[word_count++];
        *word = line->words[owners[from[i]]];
        for (; i < count && text[i] != ' '; i++)
            next += ocr_utf8_put(text[i], next);
        word->text = strdup(start);
        done &= word->text != NULL;
    }
    ocr_line read = *line;
    line->text = joined;
    line->words = words;
    line->word_count = word_count;
    ocr_line_clear(&read);
    return done;
}

ocr_status recognize_reorder(ocr_line *line, ocr_error *err)
{
    if (!line->text || !ocr_utf8_has_right_to_left(line->text))
        return OCR_OK;
    size_t count = ocr_utf8_length(line->text);
    uint32_t *text = calloc(count, sizeof *text);
    int *from = calloc(2 * count, sizeof *from);
    ocr_status status = OCR_ERR_MEMORY;
    if (text && from) {
        int *owners = from + count, word = 0;
        const char *next = line->text;
        for (size_t i = 0; i < count; i++) {
            text[i] = ocr_utf8_next(&next);
            word += text[i] == ' ' && (size_t)word + 1 < line->word_count;
            owners[i] = word;
        }
        status = recognize_logical_order(text, (int)count, from, &line->right_to_left, err);
        if (status == OCR_OK && !rebuild(line, text, from, owners, (int)count))
            status = OCR_ERR_MEMORY;
    }
    free(text);
    free(from);
    return status == OCR_ERR_MEMORY ? ocr_no_memory(err) : status;
}
