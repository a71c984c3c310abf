/* Page ranges, such as "1-3,7", "5-" or "-2". */
#ifndef OCR_PIPELINE_RANGES_H
#define OCR_PIPELINE_RANGES_H

#include "ocr.h"

/* The lowest page above `after` and up to `last` that valid ranges select, or 0. NULL selects every
 * page. */
int ocr_ranges_next(const char *ranges, int after, int last);

#endif
