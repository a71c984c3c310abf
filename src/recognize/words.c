#include "recognize/words.h"

#include "base/utf8.h"
#include "base/util.h"
#include "recognize/hex.h"
#include "recognize/ink.h"
#include "recognize/lookalikes.h"
#include "recognize/minus.h"
#include "recognize/mrz.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

enum { MIN_HOPELESS = 12 };
static const float MAX_HOPELESS = 0.45f;

void recognize_reading_clear(recognize_reading *reading)
{
    free(reading->glyphs);
    free(reading->ink);
    free(reading->frames);
    *reading = (recognize_reading){.crop = reading->crop};
}

bool recognize_is_hopeless(const recognize_reading *reading)
{
    float sum = 0;
    for (size_t i = 0; i < reading->count; i++)
        sum += reading->glyphs[i].probability;
    return reading->count >= MIN_HOPELESS && sum < MAX_HOPELESS * (float)reading->count;
}

/* In NFC: other people's alphabets have combining marks as classes of their own. */
static char *spell_out(const model_recognizer *recognizer, const recognize_glyph *glyphs,
                       size_t count)
{
    size_t size = 1;
    for (size_t i = 0; i < count; i++)
        size += glyphs[i].spelling ? 4 : strlen(recognizer->alphabet[glyphs[i].class]);
    char *text = calloc(size, 1), *next = text;
    if (!text)
        return NULL;
    for (size_t i = 0; i < count; i++)
        next = glyphs[i].spelling ? next + ocr_utf8_put(glyphs[i].spelling, next)
                                  : stpcpy(next, recognizer->alphabet[glyphs[i].class]);
    if ((size_t)(next - text) == count) { /* ASCII */
        recognize_mend_hex(text);
        recognize_mend_mrz(text);
        return text;
    }
    recognize_mend_minus(text);
    char *composed = ocr_utf8_nfc(text);
    free(text);
    return composed;
}

/* A marker stands at the start of its word, which goes on until the next or to the end of the ink.
 * Returns a column inside the word's last letter. */
static float marked_word_end(const model_recognizer *recognizer, const recognize_reading *reading,
                             size_t end, float reach)
{
    while (end < reading->count && recognize_is_space(recognizer, reading->glyphs[end].class))
        end++;
    int x =
        end < reading->count ? (int)(reading->glyphs[end].place - reach / 2) : reading->crop.width;
    while (x > 0 && reading->ink[x - 1] != RECOGNIZE_INK)
        x--;
    return (float)x - 1;
}

/* The word of the glyphs from `first` to `end`, and the columns of its edges. */
static bool make_word(const model_recognizer *recognizer, const recognize_reading *reading,
                      size_t first, size_t end, ocr_word *word, float edges[2])
{
    const recognize_glyph *glyphs = reading->glyphs;
    word->text = spell_out(recognizer, glyphs + first, end - first);
    word->confidence = 1;
    for (size_t i = first; i < end; i++)
        word->confidence *= glyph_confidence(&glyphs[i]);

    float left = glyphs[first].place, right = glyphs[end - 1].place, gap[2];
    float reach = (float)recognizer->height * recognizer->stretch / recognizer->margin;
    float before = first > 1 ? glyphs[first - 2].place : 0;
    recognize_find_gap(reading, fmaxf(before, left - reach), left, gap);
    if (gap[0] == gap[1] && first == 0 && left <= reach)
        gap[1] = 0; /* the crop begins at the ink */
    edges[0] = recognize_take_in_foot(reading, gap[1], -1);
    float after = end + 1 < reading->count ? glyphs[end + 1].place : (float)reading->crop.width;
    for (size_t i = first; i < end; i++) {
        if (model_marked_script(recognizer, model_character_of(recognizer, glyphs[i].class))) {
            right = fmaxf(right, marked_word_end(recognizer, reading, end, reach));
            after = fmaxf(after, right);
        }
    }
    recognize_find_gap(reading, right, fminf(after, right + reach), gap);
    if (gap[0] == gap[1] && end == reading->count && after <= right + reach)
        gap[0] = after;
    edges[1] = fmaxf(recognize_take_in_foot(reading, gap[0], 1), edges[0] + 1);
    for (int i = 0; i < 2; i++)
        edges[i] = crop_along(&reading->crop, edges[i]);
    word->quad = ocr_strip_quad(reading->crop.strip, edges[0], edges[1]);
    return word->text != NULL;
}

ocr_status recognize_words(const model_recognizer *recognizer, const recognize_reading *reading,
                           ocr_line *line, ocr_error *err)
{
    *line = (ocr_line){.words = calloc(reading->count / 2 + 1, sizeof *line->words)};
    if (!line->words)
        return ocr_no_memory(err);
    float start = 0, edges[2] = {0}, probabilities = 0, shapes = 0;
    size_t letters = 0;
    for (size_t first = 0, end; first < reading->count; first = end + 1) {
        for (end = first; end < reading->count; end++, letters++) {
            if (recognize_is_space(recognizer, reading->glyphs[end].class))
                break;
            probabilities += reading->glyphs[end].probability;
            shapes += recognize_shape_probability(recognizer, &reading->glyphs[end]);
        }
        if (end == first)
            continue;
        if (!make_word(recognizer, reading, first, end, &line->words[line->word_count++], edges))
            return ocr_no_memory(err);
        start = line->word_count == 1 ? edges[0] : start;
    }
    if (letters == 0) {
        ocr_line_clear(line);
        return OCR_OK;
    }
    line->confidence = probabilities / (float)letters;
    line->text_probability = shapes / (float)letters;
    line->quad = ocr_strip_quad(reading->crop.strip, start, edges[1]);
    return ocr_line_join_words(line) ? OCR_OK : ocr_no_memory(err);
}

bool recognize_starts_number(const model_recognizer *model, const recognize_glyph *glyph)
{
    uint32_t c = model_character_of(model, glyph->class);
    return c - '0' < 10 || utf8proc_category((utf8proc_int32_t)c) == UTF8PROC_CATEGORY_SC;
}
