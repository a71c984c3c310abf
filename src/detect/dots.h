/* Full stops and decimal points among a strip's ink. The recognisers pass over some. */
#ifndef OCR_DETECT_DOTS_H
#define OCR_DETECT_DOTS_H

#include "detect/marks.h"

enum { DETECT_DOT_SAMPLES = 48 }; /* in a height */

/* As detect_marks_find, but finely. It leaves the line's own ink without grain and dust, and joins
 * the pieces of each character. */
bool detect_dots_find(detect_marks *out, const ocr_image *image, const ocr_strip *strip, float from,
                      float to);

/* A quick estimate of the most dots in a row, from a few rows of pixels. Serifs may add to it. */
size_t detect_dots_estimate(const ocr_image *image, const ocr_strip *strip, int ground, float from,
                            float to);

/* A dot that reaches the baseline. A short hyphen is as small, but higher. */
bool detect_dot_is_low(const detect_mark *mark, float height);

/* Whether a low dot is round, stands on the baseline and suits letters of this contrast. */
bool detect_dot_is_point(const detect_mark *dot, float contrast, float height);

/* Whether two small marks have one size, and one place in their line. */
bool detect_dots_are_alike(const detect_mark *a, const detect_mark *b, float height);

#endif
