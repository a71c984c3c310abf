/* The pitch comes from the distances between the centres of words, which do not depend on how
 * tightly their boxes fit. */
#include "layout/pitch.h"

#include "base/utf8.h"
#include "base/util.h"

#include <stdlib.h>
#include <utf8proc.h>

/* In characters: how far a word of monospaced text is from the grid. */
static const float MAX_OFF_GRID = 0.27f;
/* Of the width that whole lines give: the most that the steps between words may correct it to. */
static const float MAX_CORRECTION = 1.3f;
/* A little below the median, since runs of spaces lie above it. */
static const float STEP_QUANTILE = 0.45f, SPACE_QUANTILE = 0.4f;
/* In ems, and in characters. Monospaced faces advance by 0.5 to 0.6 and leave a whole cell between
 * words; others advance by 0.45 on average, and leave two thirds of that. */
static const float MIN_TYPEWRITER_PITCH = 0.48f, MIN_TYPEWRITER_SPACE = 0.92f;
static const float SAME_CELL = 0.995f; /* boxes that fit their ink differ by more */

typedef struct {
    float distance; /* between the centres of a word and the next */
    float columns;  /* the same in characters, with one space */
} word_step;

int layout_columns(const char *text)
{
    int total = 0;
    while (*text)
        total += utf8proc_charwidth((utf8proc_int32_t)ocr_utf8_next(&text));
    return OCR_MAX(total, 1);
}

bool layout_is_typewriter(const layout_pitch *pitch, float size)
{
    return pitch->monospace && pitch->width > MIN_TYPEWRITER_PITCH * size &&
           pitch->space > MIN_TYPEWRITER_SPACE * pitch->width;
}

/* Fills the steps from word to word, and the white in each, and returns how many there are. */
static size_t measure_steps(const layout_sheet *sheet, word_step *steps, float *spaces)
{
    size_t count = 0;
    for (const layout_piece *piece = sheet->pieces; piece < sheet->pieces + sheet->count; piece++) {
        const ocr_word *words = piece->line->words;
        for (size_t i = 1; i < piece->line->word_count; i++) {
            layout_box a = layout_measure(&sheet->frame, &words[i - 1].quad);
            layout_box b = layout_measure(&sheet->frame, &words[i].quad);
            int columns = layout_columns(words[i - 1].text) + layout_columns(words[i].text);
            spaces[count] = -layout_overlap(a, b);
            steps[count++] =
                (word_step){fabsf(layout_centre(b) - layout_centre(a)), (float)columns / 2 + 1};
        }
    }
    return count;
}

/* The first guess, and the only one where no line has two words. */
static float width_from_lines(const layout_sheet *sheet, float *values)
{
    for (size_t i = 0; i < sheet->count; i++) {
        const layout_piece *piece = &sheet->pieces[i];
        values[i] = layout_width(piece->box) / (float)layout_columns(piece->line->text);
    }
    return ocr_quantile(values, sheet->count, 0.5f);
}

static void refine(const word_step *steps, size_t count, float *values, layout_pitch *pitch)
{
    for (size_t i = 0; i < count; i++)
        values[i] = steps[i].distance / steps[i].columns;
    float width = ocr_quantile(values, count, STEP_QUANTILE), distance = 0, columns = 0;
    if (width < pitch->width / 2 || width > MAX_CORRECTION * pitch->width)
        return;
    size_t on_grid = 0;
    for (size_t i = 0; i < count; i++) {
        float extra = steps[i].distance / width - steps[i].columns;
        on_grid += fabsf(extra - roundf(extra)) < MAX_OFF_GRID;
        if (fabsf(extra) < 0.5f) {
            distance += steps[i].distance;
            columns += steps[i].columns;
        }
    }
    pitch->width = columns > 0 ? distance / columns : width;
    /* A step or two fit some grid in any type. */
    pitch->monospace = count > 2 && 4 * on_grid >= 3 * count;
}

/* The boxes of a listing's words are whole cells. Its steps mislead where there are few, or where
 * most hold two spaces, as in a list of checksums. */
static void trust_cells(const layout_sheet *sheet, float *values, layout_pitch *pitch)
{
    size_t count = 0;
    for (size_t i = 0; sheet->body.monospace && i < sheet->count; i++) {
        const ocr_line *line = sheet->pieces[i].line;
        for (const ocr_word *word = line->words; word < line->words + line->word_count; word++)
            values[count++] = layout_width(layout_measure(&sheet->frame, &word->quad)) /
                              (float)layout_columns(word->text);
    }
    float cell = ocr_quantile(values, count, 0.5f);
    if (count > 0 && ocr_quantile(values, count, 0.25f) > SAME_CELL * cell)
        *pitch = (layout_pitch){.width = cell, .space = cell, .monospace = true};
}

bool layout_find_pitch(const layout_sheet *sheet, layout_pitch *pitch)
{
    size_t words = 1;
    for (size_t i = 0; i < sheet->count; i++)
        words += sheet->pieces[i].line->word_count;
    word_step *steps = calloc(words, sizeof *steps);
    float *values = calloc(words, sizeof *values);
    bool done = steps && values;
    if (done) {
        *pitch = (layout_pitch){.width = width_from_lines(sheet, values)};
        size_t count = measure_steps(sheet, steps, values);
        pitch->space = ocr_quantile(values, count, SPACE_QUANTILE);
        refine(steps, count, values, pitch);
        trust_cells(sheet, values, pitch);
        pitch->width = fmaxf(pitch->width, 1);
    }
    free(steps);
    free(values);
    return done;
}
