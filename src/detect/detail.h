/* Where an image has fine detail that no known line explains: the places that may hide small print.
 */
#ifndef OCR_DETECT_DETAIL_H
#define OCR_DETECT_DETAIL_H

#include "base/strip.h"
#include "page/image.h"

/* A part of a connected region of detail, small enough to be tried cheaply. */
typedef struct {
    ocr_box box;
    size_t region;
    float score; /* higher for what looks more like print */
} detect_window;

typedef struct {
    ocr_box *regions;
    size_t region_count;
    detect_window *windows; /* best first; they cover the regions' detail */
    size_t window_count;
    uint8_t *explained; /* for each cell of the image, whether a known line covers it */
    int columns, rows;
} detect_detail;

/* The caller clears `out`, also after a failure. False without memory. */
bool detect_detail_find(detect_detail *out, const ocr_image *image, const ocr_strips *known);
void detect_detail_clear(detect_detail *detail);

/* Whether most of a strip lies on the known lines. */
bool detect_detail_explains(const detect_detail *detail, const ocr_strip *strip);

#endif
