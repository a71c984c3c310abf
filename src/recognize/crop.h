/* Cuts a line out of the image, straight and at the recogniser's height. */
#ifndef OCR_RECOGNIZE_CROP_H
#define OCR_RECOGNIZE_CROP_H

#include "base/strip.h"
#include "model/model.h"
#include "page/page.h"

/* A part of a strip as the columns of a crop: column x begins at from + x * step. */
typedef struct {
    const ocr_strip *strip;
    float from, step;
    float margin;    /* the crop's height over the line's */
    int width;       /* the columns that show the strip */
    int stride;      /* the input's width, with any padding */
    float blur;      /* the deviation of a Gaussian that smooths it first, in line heights */
    bool colourless; /* it shows each pixel's brightest channel, in which coloured ink is pale */
} crop_geometry;

static inline float crop_along(const crop_geometry *frame, float column)
{
    return frame->from + frame->step * column;
}

static inline float crop_column(const crop_geometry *frame, float along)
{
    return (along - frame->from) / frame->step;
}

static inline ocr_section crop_section(const crop_geometry *frame, float column)
{
    return ocr_strip_section(frame->strip, crop_along(frame, column));
}

static inline float crop_columns_in_height(const crop_geometry *frame)
{
    return ocr_strip_height(frame->strip) / fabsf(frame->step);
}

/* The whole strip, with a margin at either end. */
crop_geometry crop_geometry_of(const model_recognizer *recognizer, const ocr_strip *strip);
crop_geometry crop_geometry_mirrored(crop_geometry frame);
/* These columns of a frame, drawn at least `stretch` times as wide. */
crop_geometry crop_geometry_part(const model_recognizer *recognizer, const crop_geometry *whole,
                                 int first, int end, float stretch);
size_t crop_floats(const model_recognizer *recognizer, const crop_geometry *frame);

/* Writes the network's input, [channels, height, stride]. False without memory. */
bool recognize_crop(const model_recognizer *recognizer, const nn_kernels *kernels,
                    const ocr_image *image, const crop_geometry *frame, float *out);

#endif
