/* What faces a stretch of white space from its two sides, and what that says about it. */
#ifndef OCR_LAYOUT_SIDES_H
#define OCR_LAYOUT_SIDES_H

#include "layout/phrase.h"

/* The counts are of the phrases nearest to the white space, one for each row. */
typedef struct {
    float rows;
    float prose, wrapped, wordy;
    float solid, captions;
    float stacked;             /* with another line just above or below */
    float cells;               /* with a short phrase further out in the same row */
    float facing;              /* with text opposite */
    float level;               /* with text opposite on the same baseline */
    float left, right, bottom; /* of all phrases on this side */
} layout_tally;

typedef struct {
    layout_tally of[2]; /* by layout_side */
} layout_sides;

layout_sides layout_count_sides(layout_phrase *const *phrases, size_t count, float x);

/* Each row has a partner across the gap, and they are not two columns of prose. */
bool layout_sides_are_table(const layout_sides *sides);
/* The two sides are separate flows of text. */
bool layout_sides_are_columns(const layout_sides *sides);

static inline layout_side layout_side_of(const layout_phrase *phrase, float x)
{
    return layout_centre(phrase->box) < x ? LAYOUT_LEFT : LAYOUT_RIGHT;
}

/* Whether the phrase is part of an inset that sits in the gutter at x. */
static inline bool layout_floats_at(const layout_phrase *phrase, float x)
{
    float slack = 2 * phrase->box.height; /* the white that a column leaves around an inset */
    return phrase->inset && phrase->stack.left - slack < x && x < phrase->stack.right + slack;
}

#endif
