/* The smooth strip through points that lie around a line's middle. */
#ifndef OCR_DETECT_FIT_H
#define OCR_DETECT_FIT_H

#include "base/strip.h"

/* It stands for a pixel around its place. */
typedef struct {
    ocr_point place;
    float log_height;
    float weight; /* above 0 */
} detect_sample;

/* `axis` is used where the samples, of which there is at least one, are too short to show their
 * own. `height` is the line's, roughly. *thickest becomes the samples' greatest local extent across
 * the strip. False without memory. */
bool detect_fit(ocr_strip *out, const detect_sample *samples, size_t count, ocr_point axis,
                float height, float *thickest);

#endif
