/* The connected parts of a map that lie above a threshold, as horizontal runs. */
#ifndef OCR_DETECT_COMPONENTS_H
#define OCR_DETECT_COMPONENTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    int y, left, right; /* right is exclusive */
} detect_run;

/* Component i is runs[first[i]] up to runs[first[i + 1]], top to bottom and left to right. */
typedef struct {
    detect_run *runs;
    size_t *first;
    size_t count;
} detect_components;

/* Pixels connect by their sides. `stride` is in floats. False without memory. */
bool detect_components_find(detect_components *out, const float *values, int width, int height,
                            size_t stride, float threshold);
/* The same for bytes, with a threshold for each column. */
bool detect_components_of_bytes(detect_components *out, const uint8_t *values, int width,
                                int height, const uint8_t *thresholds);
void detect_components_free(detect_components *components);

#endif
