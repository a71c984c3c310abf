/* The pixels of a TIFF's current directory. */
#ifndef OCR_INPUT_TIFF_PIXELS_H
#define OCR_INPUT_TIFF_PIXELS_H

#include "input/canvas.h"
#include "input/tiff_file.h"

enum { OCR_TIFF_MAX_SAMPLES = 8 };

typedef struct {
    uint32_t width, height;
    uint32_t band;       /* the rows of a strip or tile, at most `height` */
    uint32_t tile_width; /* 0 for strips */
    ocr_sample_format format;
    uint16_t samples, photometric, compression;
    bool planar;
    unsigned colours; /* the samples that give the colour; 0 leaves the conversion to libtiff */
    unsigned alpha;   /* which sample it is; 0 for none */
    bool premultiplied;
} ocr_tiff_layout;

/* Draws on a canvas that has been begun. */
ocr_status ocr_tiff_draw(ocr_tiff *tiff, const ocr_tiff_layout *layout, ocr_canvas *canvas,
                         ocr_error *err);

#endif
