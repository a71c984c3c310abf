/* The plan of a page: a small grey copy without its skew, in which ink is dark and lines of text
 * have about the same height on every page. Graphics are sought there. */
#ifndef OCR_DETECT_SURVEY_PLAN_H
#define OCR_DETECT_SURVEY_PLAN_H

#include "page/page.h"

/* What a pixel is known to belong to. */
enum {
    PLAN_WORD = 1,      /* its box, and half the way to the rows above and below */
    PLAN_WORD_CORE = 2, /* without the top and bottom, which a table's rules may touch */
    PLAN_PAINTED = 4,
    PLAN_EXPLAINED = 8,    /* an edge here is no part of a picture */
    PLAN_STREAK = 16,      /* an upright line that runs through words */
    PLAN_DEEP_IN_WORD = 32 /* the core without its ends */
};

typedef struct {
    uint8_t *grey, *marks;
    int width, height;
    float text_height;       /* in the plan's pixels */
    int paper;               /* the commonest grey */
    ocr_point origin, along; /* in the page's image: the top left, and one pixel to the right */
    ocr_box streaks;         /* around all of them */
    int streak_count;
    ocr_page *page;
    size_t graphic_room;
} detect_plan;

ocr_point detect_plan_point(const detect_plan *plan, ocr_point in_image);
/* The part of the box that lies in the plan, after it has grown by `margin` on each side. */
ocr_box detect_plan_clip(const detect_plan *plan, ocr_box box, int margin);
void detect_plan_mark(detect_plan *plan, ocr_box box, uint8_t mark);

/* Marks a column's streaks, from left to right. `ridge` tells which of its pixels are darker than
 * both of their sides. */
void detect_streaks_in_column(detect_plan *plan, int x, const uint8_t *ridge);
/* Whether a rule lies on one of those, or on squared paper. */
bool detect_is_streak(const detect_plan *plan, ocr_box rule);

/* These return false without memory. */
bool detect_plan_add(detect_plan *plan, ocr_graphic_kind kind, ocr_box box);
/* While the text is still in the plan. */
bool detect_rules(detect_plan *plan);
/* These two, once it has been painted out. */
bool detect_bullets(detect_plan *plan);
bool detect_areas(detect_plan *plan);

#endif
