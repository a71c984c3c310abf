/* Finds the lines of text in an image, at one scale. */
#ifndef OCR_DETECT_DETECT_H
#define OCR_DETECT_DETECT_H

#include "base/strip.h"
#include "model/network.h"
#include "page/page.h"

/* Adds the strips of the part in `box`, in the image's pixels. Each may run against its reading
 * direction. */
ocr_status detect_lines(const model_detector *detector, model_network *network,
                        const ocr_image *image, ocr_box box, float scale, ocr_pool *pool,
                        ocr_strips *lines, ocr_error *err);

/* Replaces each strip that is too long for one crop by its parts. False without memory. */
bool detect_split_long(const ocr_image *image, ocr_strips *lines);

/* For an image that is one line: finds it by its ink alone. A blank image adds nothing. */
ocr_status detect_only_line(const ocr_image *image, ocr_strips *lines, ocr_error *err);

#endif
