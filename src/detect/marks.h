/* The connected pieces of ink along a strip, found with no network. */
#ifndef OCR_DETECT_MARKS_H
#define OCR_DETECT_MARKS_H

#include "base/strip.h"
#include "page/image.h"

typedef struct {
    float left, right; /* along the strip, in pixels */
    float top, bottom; /* below the strip's middle, in its heights */
    float contrast;    /* with the ground, in grey levels */
    int pieces;        /* 1, until marks are joined */
    bool hollow;       /* the centre of each piece's box is bare ground */
    float peak;        /* along the strip: where it is highest */
} detect_mark;

typedef struct {
    detect_mark *items; /* by their left edges */
    size_t count;
} detect_marks;

/* In heights, how far from the middle ink is sought. A mark that goes on is cut there. */
#define DETECT_MARK_REACH 0.75f
/* Ink wholly beyond this is a rule or another line's. */
#define DETECT_MARK_OUTSKIRTS 0.42f
enum { DETECT_MARK_SAMPLES = 24 }; /* in a height, at most: a stem is then still two samples wide */

/* `from` and `to` may lie past the strip's ends. The caller frees out->items. False without memory.
 */
bool detect_marks_find(detect_marks *out, const ocr_image *image, const ocr_strip *strip,
                       float from, float to);
/* The same for finer ink, with so many samples for its height. */
bool detect_marks_find_finely(detect_marks *out, const ocr_image *image, const ocr_strip *strip,
                              float from, float to, int samples);

/* A quick test: whether any mark may cross the strip at one place, between two heights. */
bool detect_marks_cross(const ocr_image *image, const ocr_strip *strip, float along, float top,
                        float bottom);

/* Widens a mark to take in another. */
void detect_mark_join(detect_mark *mark, const detect_mark *other);

/* Whether a mark could be a character of the strip's line, or a part of one: it is no vertical
 * rule, no picture, and no letter of the line above or below. */
bool detect_mark_is_in_line(const detect_mark *mark);

/* Whether it could be a full stop, on a strip of this height. */
bool detect_mark_is_dot(const detect_mark *mark, float height);
enum { DETECT_LEADER_DOTS = 4 }; /* in a row, at least; an ellipsis has three */

#endif
