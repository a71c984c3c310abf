/* The strips that run along the page's direction, as upright boxes: which of them share a row or a
 * column. */
#ifndef OCR_PIPELINE_LINEUP_H
#define OCR_PIPELINE_LINEUP_H

#include "pipeline/job.h"

/* In pixels, along the page's direction and down from it. */
typedef struct {
    float left, right, middle, height;
    size_t strip; /* its index in the job */
    bool sure;    /* both networks take it for text, or it reads surely in a grid; see lineup.c */
} lineup_box;

typedef struct {
    ocr_point direction;
    lineup_box *boxes; /* from the top down */
    size_t count;
} lineup;

typedef struct {
    const lineup_box *first, *end;
} lineup_range;

/* `lines` is NULL before the strips are read, and the detector alone says which are sure. The
 * caller frees out->boxes. False without memory. */
bool lineup_build(lineup *out, const ocr_strips *strips, const ocr_line *lines,
                  ocr_point direction);

lineup_box lineup_box_of(const lineup *l, const ocr_strip *strip);
/* A straight strip with the box's place. */
ocr_strip lineup_strip_of(const lineup *l, const lineup_box *box);

/* The boxes whose middles are at most `reach` pixels above or below this one. */
lineup_range lineup_near(const lineup *l, float middle, float reach);

/* How far two boxes overlap from left to right; the gap between them is negative. */
static inline float lineup_overlap(const lineup_box *a, const lineup_box *b)
{
    return fminf(a->right, b->right) - fmaxf(a->left, b->left);
}

/* Whether their crops would be too alike to read differently. */
bool lineup_are_alike(const lineup_box *a, const lineup_box *b);
/* Whether they stand side by side, in type of about one size. */
bool lineup_share_row(const lineup_box *a, const lineup_box *b);
/* Whether they stand in different rows, flush left, flush right or centred. */
bool lineup_share_column(const lineup_box *a, const lineup_box *b);

/* The boxes that may share a row or a column with one. */
lineup_range lineup_row_range(const lineup *l, const lineup_box *box);
lineup_range lineup_column_range(const lineup *l, const lineup_box *box);

/* How many sure boxes do. */
size_t lineup_row_mates(const lineup *l, const lineup_box *box);
size_t lineup_column_mates(const lineup *l, const lineup_box *box);

#endif
