/* Judges the white space along an upright line through a zone: is it a gutter between columns that
 * are read in turn, or only a gap between the cells of rows? */
#ifndef OCR_LAYOUT_GUTTER_H
#define OCR_LAYOUT_GUTTER_H

#include "layout/sides.h"

/* Phrases from top to bottom. All phrases of a zone, and no others, share one `zone` number. */
typedef struct {
    layout_phrase **phrases;
    size_t count;
} layout_zone;

typedef struct {
    float x;
    size_t from, to; /* the zone's phrases that lie beside the gutter */
    float score;     /* about its length; 0 for no gutter */
    bool in_bands;   /* it runs down a table: read across it after each band */
} layout_gutter;

/* A factor just under 1 that breaks ties in favour of the middle, for a position from 0 to 1. Cuts
 * near the middle keep the work near n log n on a page of many equal parts. */
static inline float layout_centrality(float position)
{
    return 1 - 0.02f * fabsf(position - 0.5f);
}

/* The longest gutter at x. `leading` is the usual distance between lines of prose, in heights. */
layout_gutter layout_gutter_at(layout_zone zone, float x, float leading);

/* The gutter along an upright rule from `top` to `bottom`, if it parts prose from other text. */
layout_gutter layout_gutter_along(layout_zone zone, float x, float top, float bottom);

/* The number of phrases above the first strip of white that runs across the whole zone. */
size_t layout_first_band(layout_zone zone, float leading);

#endif
