/* The pitch comes from the distances between the centres of words, which do not depend on how
 * tightly their boxes fit. */
#include "layout/pitch.h"

#include "base/utf8.h"
#include "base/util.h"

#include <stdlib.h>

typedef struct {
    float distance; /* between the centres of a word and the next */
    float columns;  /* the same in characters, with one space */
} word_step;

int layout_columns(const char *text)
{
    static const struct {
        uint32_t first, last;
        int columns;
    } ranges[] = {
        {0x0300, 0x036F, 0}, {0x0591, 0x05BD, 0}, {0x064B, 0x065F, 0},   {0x1100, 0x115F, 2},
        {0x2E80, 0xA4CF, 2}, {0xAC00, 0xD7A3, 2}, {0xF900, 0xFAFF, 2},   {0xFE30, 0xFE6F, 2},
        {0xFF01, 0xFF60, 2}, {0xFFE0, 0xFFE6, 2}, {0x20000, 0x3FFFD, 2},
    };
    int total = 0;
    while (*text) {
        uint32_t c = ocr_utf8_next(&text);
        int columns = 1;
        for (size_t i = 0; i < OCR_COUNT(ranges) && c >= ranges[i].first; i++)
            columns = c <= ranges[i].last ? ranges[i].columns : 1;
        total += columns;
    }
    return OCR_MAX(total, 1);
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
    float width = ocr_quantile(values, count, 0.45f), distance = 0, columns = 0;
    if (width < pitch->width / 2 || width > 1.3f * pitch->width)
        return;
    size_t on_grid = 0;
    for (size_t i = 0; i < count; i++) {
        float extra = steps[i].distance / width - steps[i].columns;
        on_grid += fabsf(extra - roundf(extra)) < 0.27f;
        if (fabsf(extra) < 0.5f) {
            distance += steps[i].distance;
            columns += steps[i].columns;
        }
    }
    pitch->width = columns > 0 ? distance / columns : width;
    /* A step or two fit some grid in any type. */
    pitch->monospace = count > 2 && 4 * on_grid >= 3 * count;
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
        pitch->space = ocr_quantile(values, count, 0.4f);
        refine(steps, count, values, pitch);
        pitch->width = fmaxf(pitch->width, 1);
    }
    free(steps);
    free(values);
    return done;
}
