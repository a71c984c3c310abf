/* Lines of text from the probability maps of other projects' detectors. */
#ifndef OCR_DETECT_PROBABILITY_H
#define OCR_DETECT_PROBABILITY_H

#include "detect/rect.h"
#include "model/model.h"

typedef struct {
    const float *values;
    int width, height;
    size_t stride; /* in floats */
} detect_plane;

typedef struct {
    detect_rect rect; /* in the map's pixels */
    float score;
} detect_found;

/* For MODEL_REGIONS and MODEL_WORDS. The caller frees *lines. False without memory. */
bool detect_probability_lines(const model_detector *detector, const detect_plane *map,
                              detect_found **lines, size_t *count);

#endif
