/* The type of each piece and of the whole sheet, from the fonts of the words or else their boxes.
 */
#include "layout/steps.h"
#include "layout/words.h"

#include <string.h>

/* A piece's weight is that of its lighter words, so that a bold word or two does not count. */
static const float WEIGHT_QUANTILE = 0.25f;
/* Below the median, since headings and the gaps of tables lie above it. */
static const float USUAL_QUANTILE = 0.4f;
/* In text heights: a space in proportional type, and the widest in monospaced type. */
static const float ORDINARY_SPACE = 0.3f, MAX_SPACE = 0.85f;
/* In text heights: how far a bullet is from its text, and from the next bullet of its list. */
static const float MAX_BULLET_GAP = 4, MAX_ITEM_HEIGHT = 25;
static const float MAX_BULLET = 0.7f; /* its size; a larger shape is an icon or a check box */
enum { MAX_WORDS = 64, MIN_WORD_BYTES = 3 /* the stems of shorter ones are too few to measure */ };

static ocr_font font_of(const layout_piece *piece)
{
    const ocr_word *words = piece->line->words;
    float sizes[MAX_WORDS], weights[MAX_WORDS];
    size_t count = OCR_MIN(piece->line->word_count, MAX_WORDS), known = 0, italic = 0, mono = 0;
    for (size_t i = 0; i < count; i++) {
        sizes[i] = words[i].font.size > 0 ? words[i].font.size : piece->box.height;
        if (words[i].font.weight > 0 && strlen(words[i].text) >= MIN_WORD_BYTES)
            weights[known++] = (float)words[i].font.weight;
        italic += words[i].font.italic;
        mono += words[i].font.monospace;
    }
    /* Prose that follows a bold start on the same line makes it no heading. */
    ocr_font last = {.weight = known ? (int)weights[known - 1] : 0},
             most = {.weight = (int)ocr_quantile(weights, known, WEIGHT_QUANTILE)};
    return (ocr_font){.size = ocr_quantile(sizes, count, 0.5f),
                      .weight = layout_is_bolder(most, last) ? last.weight : most.weight,
                      .italic = 4 * italic > 3 * count,
                      .monospace = 4 * mono > 3 * count};
}

bool layout_usual_font(const layout_piece *pieces, size_t count, ocr_font *font)
{
    size_t words = 0, known = 0, italic = 0, mono = 0;
    for (size_t i = 0; i < count; i++)
        words += pieces[i].line->word_count;
    float *sizes = calloc(2 * words + 1, sizeof *sizes), *size = sizes;
    if (!sizes)
        return false;
    for (const layout_piece *p = pieces; p < pieces + count; p++) {
        for (size_t i = 0; i < p->line->word_count; i++) {
            *size++ = p->font.size;
            if (p->font.weight > 0)
                sizes[words + known++] = (float)p->font.weight;
            italic += p->font.italic;
            mono += p->font.monospace;
        }
    }
    *font = (ocr_font){.size = ocr_quantile(sizes, words, USUAL_QUANTILE),
                       .weight = (int)ocr_quantile(sizes + words, known, USUAL_QUANTILE),
                       .italic = 2 * italic > words,
                       .monospace = 2 * mono > words};
    free(sizes);
    return true;
}

bool layout_measure_type(layout_sheet *sheet)
{
    size_t words = 0, spaces = 0;
    for (size_t i = 0; i < sheet->count; i++)
        words += sheet->pieces[i].line->word_count;
    float *values = calloc(words + 1, sizeof *values);
    if (!values)
        return false;
    for (size_t i = 0; i < sheet->count; i++) {
        sheet->pieces[i].font = font_of(&sheet->pieces[i]);
        values[i] = sheet->pieces[i].box.height;
    }
    sheet->height = ocr_quantile(values, sheet->count, 0.5f);
    for (const layout_piece *p = sheet->pieces; p < sheet->pieces + sheet->count; p++) {
        for (const ocr_word *w = p->line->words + 1; w < p->line->words + p->line->word_count;
             w++) {
            float white = -layout_overlap(layout_measure(&sheet->frame, &w[-1].quad),
                                          layout_measure(&sheet->frame, &w->quad));
            if (white < MAX_SPACE * p->box.height && !layout_is_figure(w - 1, 2))
                values[spaces++] = white / p->box.height;
        }
    }
    sheet->space = spaces ? ocr_quantile(values, spaces, USUAL_QUANTILE) : ORDINARY_SPACE;
    free(values);
    return layout_usual_font(sheet->pieces, sheet->count, &sheet->body);
}

/* In pixels, a bullet alone is more likely a speck. */
static bool has_fellow(const layout_rects *bullets, const ocr_rect *own, float height)
{
    for (const ocr_rect *b = bullets->items; b < bullets->items + bullets->count; b++) {
        float distance = fabsf(b->top - own->top);
        if (distance > height / 2 && distance < MAX_ITEM_HEIGHT * height &&
            fabsf(b->left - own->left) < height / 4)
            return true;
    }
    return false;
}

void layout_place_bullets(layout_sheet *sheet, const layout_drawing *drawing)
{
    const layout_rects *bullets = &drawing->bullets;
    for (const ocr_rect *b = bullets->items; b < bullets->items + bullets->count; b++) {
        layout_piece *best = NULL;
        for (layout_piece *p = sheet->pieces; p < sheet->pieces + sheet->count; p++) {
            float gap = p->box.left - b->left;
            if (gap > 0 && gap < MAX_BULLET_GAP * p->box.height &&
                fabsf(p->box.mid - (b->top + b->bottom) / 2) < p->box.height / 2 &&
                (!best || p->box.left < best->box.left))
                best = p;
        }
        if (best && b->bottom - b->top < MAX_BULLET * best->box.height &&
            (best->line->source != OCR_SOURCE_OCR || has_fellow(bullets, b, best->box.height)))
            best->bulleted = true;
    }
}
