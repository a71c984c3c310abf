/* Runs the detector's network over an image. The tiles' maps are stitched into one, so that a line
 * that crosses tiles is found whole, and once. */
#ifndef OCR_DETECT_MAPS_H
#define OCR_DETECT_MAPS_H

#include "model/network.h"
#include "page/page.h"

/* What a MODEL_BANDS network says of the line at a pixel, times DETECT_UNIT. */
typedef struct {
    int8_t size;       /* log(height / 16) */
    int8_t forward[2]; /* the cosine and sine of the reading direction */
    int8_t axis[2];    /* the same for twice that angle */
} detect_shape;

enum { DETECT_UNIT = 40 };

/* The maps begin DETECT_BORDER pixels above and to the left of the image. */
typedef struct {
    float *probability;   /* that a pixel is text */
    detect_shape *shapes; /* MODEL_BANDS only, where the probability is not 0 */
    int width, height;
    int step; /* image pixels for each of the maps' */
} detect_maps;

/* The caller clears `maps`, also after a failure. */
ocr_status detect_maps_compute(detect_maps *maps, const model_detector *detector,
                               model_network *network, const ocr_image *image, ocr_pool *pool,
                               ocr_error *err);
void detect_maps_clear(detect_maps *maps);

#endif
