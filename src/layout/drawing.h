/* A page's graphics in the frame of a sheet. The edges of shades count as rules too, and rules that
 * continue each other are one. */
#ifndef OCR_LAYOUT_DRAWING_H
#define OCR_LAYOUT_DRAWING_H

#include "layout/piece.h"

typedef enum { LAYOUT_LEVEL, LAYOUT_UPRIGHT } layout_axis;

typedef struct {
    float at, from, to; /* for a level rule: y, left and right */
    bool stroked;       /* more than the edge of a shade */
} layout_rule;

typedef struct {
    layout_rule *items; /* in the order of `at` */
    size_t count;
} layout_rules;

typedef struct {
    ocr_rect *items;
    size_t count;
} layout_rects;

typedef struct {
    layout_rules rules[2]; /* by layout_axis */
    layout_rects shades, pictures, bullets;
} layout_drawing;

/* False without memory. The drawing must be freed even then. */
bool layout_take_drawing(const ocr_page *page, const layout_sheet *sheet, layout_drawing *drawing);
void layout_drawing_free(layout_drawing *drawing);

/* The rules whose `at` lies from `low` to `high`. */
layout_rules layout_rules_between(const layout_drawing *drawing, layout_axis axis, float low,
                                  float high);
/* The share of the length from `from` to `to` that these rules cover, from 0 to 1. */
float layout_rules_cover(layout_rules rules, float from, float to);

/* Whether one of them is stroked somewhere along that length. */
bool layout_rules_stroked(layout_rules rules, float from, float to);

static inline ocr_rect layout_rule_rect(layout_rule r, layout_axis axis)
{
    return axis == LAYOUT_LEVEL ? (ocr_rect){r.from, r.at, r.to, r.at}
                                : (ocr_rect){r.at, r.from, r.at, r.to};
}

#endif
