/* Reads strips of an image. */
#ifndef OCR_RECOGNIZE_RECOGNIZE_H
#define OCR_RECOGNIZE_RECOGNIZE_H

#include "base/strip.h"
#include "model/network.h"
#include "page/page.h"

typedef struct {
    const model_recognizer *model;
    model_network *quick, *careful; /* the second has no file if the model has only one */
    bool *allowed;                  /* for each class; NULL for all */
} recognizer;

/* Fills lines[i] for strip i; it has no words if nothing was read. A line's result depends on
 * neither the others nor the pool. The caller clears the lines, also after a failure. */
ocr_status recognize_lines(recognizer *r, const ocr_image *image, const ocr_strip *strips,
                           size_t count, ocr_pool *pool, ocr_line *lines, ocr_error *err);

#endif
