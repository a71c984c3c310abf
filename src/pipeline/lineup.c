#include "pipeline/lineup.h"

#include "base/util.h"
#include "pipeline/evidence.h"

#include <stdlib.h>

/* Four of five strips of print reach both, and hardly any clutter does. */
static const float MIN_SURE_SCORE = 0.65f, MIN_SURE_PROBABILITY = 0.9f;
/* Cosines with the page's direction: 6 degrees, and 25 for a strip too short to show its slope. */
static const float MIN_LEVEL = 0.995f, MIN_SHORT_LEVEL = 0.9f, MAX_SHORT_ASPECT = 3;
/* The detector may take a lone "0" for an "o", which is 1.4 times too high. */
static const float MAX_HEIGHT_RATIO = 1.5f;
/* In heights. */
static const float MAX_ROW_OFFSET = 0.3f;    /* rows lie at least 0.9 apart */
static const float MAX_ROW_GAP = 40;         /* from a label to its figure, across a page */
static const float MAX_COLUMN_OFFSET = 0.4f; /* side bearings, and the error of a strip's ends */
static const float MIN_ROW_PITCH = 0.7f, MAX_COLUMN_GAP = 14;
/* The errors that the recogniser is trained for. */
static const float ALIKE_ENDS = 0.25f, ALIKE_MIDDLE = 0.05f, ALIKE_HEIGHT = 0.07f;

lineup_box lineup_box_of(const lineup *l, const ocr_strip *strip)
{
    ocr_point centre = ocr_strip_centre(strip);
    float along = ocr_dot(centre, l->direction);
    return (lineup_box){.left = along - strip->length / 2,
                        .right = along + strip->length / 2,
                        .middle = ocr_dot(centre, ocr_across(l->direction)),
                        .height = ocr_strip_height(strip)};
}

ocr_strip lineup_strip_of(const lineup *l, const lineup_box *box)
{
    ocr_point centre = ocr_step((ocr_point){0, 0}, ocr_across(l->direction), box->middle);
    centre = ocr_step(centre, l->direction, (box->left + box->right) / 2);
    return ocr_strip_straight(centre, l->direction, box->right - box->left, box->height);
}

static int from_the_top(const void *left, const void *right)
{
    const lineup_box *a = left, *b = right;
    return a->middle != b->middle ? OCR_ORDER(a->middle, b->middle) : OCR_ORDER(a->strip, b->strip);
}

static bool reads_surely(const lineup_box *box, const ocr_line *lines)
{
    return pipeline_is_sure(&lines[box->strip]) && !evidence_is_marks(&lines[box->strip]);
}

/* The detector is seldom sure of single figures, but clutter does not stand in rows and columns. */
static bool stands_in_a_grid(const lineup *l, const lineup_box *box, const ocr_line *lines)
{
    enum { MIN_MATES = 2 }; /* of which one is in its column */
    int mates = 0;
    for (lineup_range r = lineup_column_range(l, box); mates < MIN_MATES && r.first < r.end;
         r.first++)
        mates += lineup_share_column(box, r.first) && reads_surely(r.first, lines);
    for (lineup_range r = lineup_row_range(l, box); mates == 1 && r.first < r.end; r.first++)
        mates += lineup_share_row(box, r.first) && reads_surely(r.first, lines);
    return mates >= MIN_MATES;
}

bool lineup_build(lineup *out, const ocr_strips *strips, const ocr_line *lines, ocr_point direction)
{
    *out = (lineup){direction, calloc(strips->count + 1, sizeof *out->boxes), 0};
    if (!out->boxes)
        return false;
    for (size_t i = 0; i < strips->count; i++) {
        const ocr_strip *strip = &strips->items[i];
        float level = ocr_strip_aspect(strip) < MAX_SHORT_ASPECT ? MIN_SHORT_LEVEL : MIN_LEVEL;
        if (ocr_dot(strip->direction, direction) < level)
            continue;
        lineup_box *box = &out->boxes[out->count++];
        *box = lineup_box_of(out, strip);
        box->strip = i;
        box->sure = strip->score >= MIN_SURE_SCORE &&
                    (!lines || lines[i].text_probability >= MIN_SURE_PROBABILITY);
    }
    qsort(out->boxes, out->count, sizeof *out->boxes, from_the_top);
    for (lineup_box *box = out->boxes; lines && box < out->boxes + out->count; box++)
        box->sure = box->sure || (reads_surely(box, lines) && stands_in_a_grid(out, box, lines));
    return true;
}

static const lineup_box *first_below(const lineup *l, float middle)
{
    size_t low = 0, high = l->count;
    while (low < high) {
        size_t half = (low + high) / 2;
        if (l->boxes[half].middle < middle)
            low = half + 1;
        else
            high = half;
    }
    return l->boxes + low;
}

lineup_range lineup_near(const lineup *l, float middle, float reach)
{
    return (lineup_range){first_below(l, middle - reach), first_below(l, middle + reach)};
}

bool lineup_are_alike(const lineup_box *a, const lineup_box *b)
{
    float ends = fmaxf(fabsf(a->left - b->left), fabsf(a->right - b->right));
    return ends < ALIKE_ENDS * b->height &&
           fabsf(a->middle - b->middle) < ALIKE_MIDDLE * b->height &&
           fabsf(a->height - b->height) < ALIKE_HEIGHT * b->height;
}

static bool are_of_a_size(const lineup_box *a, const lineup_box *b)
{
    return a->height < MAX_HEIGHT_RATIO * b->height && b->height < MAX_HEIGHT_RATIO * a->height;
}

bool lineup_share_row(const lineup_box *a, const lineup_box *b)
{
    float height = fminf(a->height, b->height), gap = -lineup_overlap(a, b);
    return are_of_a_size(a, b) && fabsf(a->middle - b->middle) < MAX_ROW_OFFSET * height &&
           gap > 0 && gap < MAX_ROW_GAP * height;
}

bool lineup_share_column(const lineup_box *a, const lineup_box *b)
{
    float left = a->left - b->left, right = a->right - b->right;
    float offset = fminf(fminf(fabsf(left), fabsf(right)), fabsf(left + right) / 2);
    return offset < MAX_COLUMN_OFFSET * a->height && are_of_a_size(a, b) &&
           fabsf(a->middle - b->middle) > MIN_ROW_PITCH * a->height;
}

lineup_range lineup_row_range(const lineup *l, const lineup_box *box)
{
    return lineup_near(l, box->middle, MAX_ROW_OFFSET * box->height);
}

lineup_range lineup_column_range(const lineup *l, const lineup_box *box)
{
    return lineup_near(l, box->middle, MAX_COLUMN_GAP * box->height);
}

size_t lineup_row_mates(const lineup *l, const lineup_box *box)
{
    size_t count = 0;
    for (lineup_range r = lineup_row_range(l, box); r.first < r.end; r.first++)
        count += r.first->sure && lineup_share_row(box, r.first);
    return count;
}

size_t lineup_column_mates(const lineup *l, const lineup_box *box)
{
    size_t count = 0;
    for (lineup_range r = lineup_column_range(l, box); r.first < r.end; r.first++)
        count += r.first->sure && lineup_share_column(box, r.first);
    return count;
}
