/* What a strip stands on. Print has plain ground around it, and leaves have more leaves. */
#ifndef OCR_DETECT_GROUND_H
#define OCR_DETECT_GROUND_H

#include "base/strip.h"
#include "page/image.h"

/* In grey levels, from the median of a frame around the strip. */
typedef struct {
    float variation; /* the frame's own mean distance */
    float contrast;  /* the distance of the strongest ink inside */
    float usual_ink; /* that which an eighth of the inside exceeds, and a neighbour's ink does not
                        sway */
} detect_ground;

detect_ground detect_ground_of(const ocr_image *image, const ocr_strip *strip);

/* Whether a strip was drawn by a computer and never printed: its ground has no grain, and its
 * letters are smoothed or else small. */
bool detect_is_crisp(const ocr_image *image, const ocr_strip *strip);

#endif
