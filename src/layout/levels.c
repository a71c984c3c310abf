/* Ranks headings by their sizes, and within a size by their numbers and capitals. */
#include "base/util.h"
#include "layout/layout.h"
#include "layout/words.h"

#include <stdlib.h>

/* Ratios of sizes within one level: from each heading to the next smaller, and over all. */
static const float MAX_SIZE_NOISE = 1.07f, MAX_SIZE_SPREAD = 1.13f;
enum { MAX_LEVEL = 6 };

layout_heading layout_describe_heading(const ocr_line *first, ocr_font font)
{
    return (layout_heading){
        .font = font,
        .depth = layout_section_depth(first->words->text),
        .capitals = layout_is_in_capitals(layout_count(first->words, first->word_count))};
}

static int by_size(const void *left, const void *right)
{
    const layout_heading *a = *(layout_heading *const *)left, *b = *(layout_heading *const *)right;
    return a->font.size != b->font.size ? OCR_ORDER(b->font.size, a->font.size) : OCR_ORDER(a, b);
}

/* Among headings of one size, lower numbers stand higher, and capitals above small letters. One
 * without a number stands with the highest that has one. */
static int rank_in_size(const layout_heading *h, int least_depth)
{
    if (least_depth <= MAX_LEVEL)
        return h->depth ? OCR_MIN(h->depth, MAX_LEVEL) - least_depth : 0;
    return !h->capitals;
}

/* Sections whose numbers have one depth have one level, whatever their measured sizes. */
static void level_by_depth(layout_heading *headings, size_t count)
{
    size_t votes[MAX_LEVEL + 1][MAX_LEVEL + 1] = {0};
    int levels[MAX_LEVEL + 1] = {0}, above = 0;
    for (size_t i = 0; i < count; i++)
        votes[OCR_MIN(headings[i].depth, MAX_LEVEL)][headings[i].level]++;
    for (int depth = 1; depth <= MAX_LEVEL; depth++) {
        int best = 0;
        for (int level = 1; level <= MAX_LEVEL; level++)
            best = votes[depth][level] > votes[depth][best] ? level : best;
        if (best)
            above = levels[depth] = OCR_MIN(above ? above + 1 : best, MAX_LEVEL);
    }
    for (layout_heading *h = headings; h < headings + count; h++) {
        int level = levels[OCR_MIN(h->depth, MAX_LEVEL)];
        /* A lone "1." may also number a step deep inside a section. */
        if (h->depth > 1 || (h->depth == 1 && abs(h->level - level) == 1))
            h->level = level;
    }
}

static void close_gaps(layout_heading *headings, size_t count)
{
    int levels[MAX_LEVEL + 1] = {0};
    for (size_t i = 0; i < count; i++)
        levels[headings[i].level] = 1;
    for (int level = 1; level <= MAX_LEVEL; level++)
        levels[level] += levels[level - 1];
    for (size_t i = 0; i < count; i++)
        headings[i].level = levels[headings[i].level];
}

bool layout_rank_headings(layout_heading *headings, size_t count)
{
    layout_heading **order = (layout_heading **)calloc(count + 1, sizeof *order);
    if (!order)
        return false;
    for (size_t i = 0; i < count; i++)
        order[i] = &headings[i];
    qsort((void *)order, count, sizeof *order, by_size);
    int level = 0;
    for (size_t from = 0, to = 0; from < count; from = to) {
        int least_depth = MAX_LEVEL + 1, levels[MAX_LEVEL + 1] = {0};
        for (; to < count &&
               (to == from || (MAX_SIZE_NOISE * order[to]->font.size >= order[to - 1]->font.size &&
                               MAX_SIZE_SPREAD * order[to]->font.size >= order[from]->font.size));
             to++) {
            if (order[to]->depth)
                least_depth = OCR_MIN(least_depth, OCR_MIN(order[to]->depth, MAX_LEVEL));
        }
        for (size_t i = from; i < to; i++)
            levels[rank_in_size(order[i], least_depth)] = 1;
        for (int rank = 0; rank <= MAX_LEVEL; rank++) {
            level = OCR_MIN(level + levels[rank], MAX_LEVEL);
            levels[rank] = level;
        }
        for (size_t i = from; i < to; i++)
            order[i]->level = levels[rank_in_size(order[i], least_depth)];
    }
    free((void *)order);
    level_by_depth(headings, count);
    close_gaps(headings, count);
    return true;
}
