/* The outputs that only Tesseract's clients ask for. */
#ifndef OCR_CLI_TESSERACT_REPORTS_H
#define OCR_CLI_TESSERACT_REPORTS_H

#include "cli/util.h"

/* `index` counts the pages from 0. */
typedef void tesseract_report(FILE *stream, const ocr_page *page, int index);

tesseract_report tesseract_put_boxes, tesseract_put_orientation, tesseract_put_skew;

#endif
