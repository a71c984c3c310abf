/* Finds the print that is too small for the passes over the whole image. */
#ifndef OCR_PIPELINE_SMALL_PRINT_H
#define OCR_PIPELINE_SMALL_PRINT_H

#include "pipeline/job.h"

typedef struct {
    float max_height;  /* in the image's pixels: higher lines were the earlier passes' to find */
    float budget;      /* pixels that may be probed in vain */
    float type_height; /* of the smaller lines of a dense page; 0 for any other */
} small_print_policy;

/* Adds to `found` the lines that lie outside the `known` ones. */
ocr_status pipeline_find_small_print(const page_job *job, const small_print_policy *policy,
                                     const ocr_strips *known, ocr_strips *found, ocr_error *err);

#endif
