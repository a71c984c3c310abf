/* The first failure among the tasks of a parallel loop. */
#ifndef OCR_BASE_FAILURE_H
#define OCR_BASE_FAILURE_H

#include "base/error.h"

#include <stdatomic.h>
#include <stdbool.h>

typedef struct {
    atomic_bool happened;
    ocr_error error;
} ocr_failure;

static inline void ocr_failure_note(ocr_failure *failure, const ocr_error *error)
{
    if (!atomic_exchange(&failure->happened, true))
        failure->error = *error;
}

/* Once the loop has ended. */
static inline ocr_status ocr_failure_report(const ocr_failure *failure, ocr_error *err)
{
    if (failure->happened && err)
        *err = failure->error;
    return failure->error.code;
}

#endif
