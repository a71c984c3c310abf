/* From a page's lines, wherever they came from, to its blocks and reading order. */
#ifndef OCR_PIPELINE_ARRANGE_H
#define OCR_PIPELINE_ARRANGE_H

#include "page/page.h"
#include "pipeline/options.h"

/* Adds to the page what its pixels show beside the text: graphics, and the fonts of the words. */
ocr_status pipeline_survey(const read_options *options, ocr_page *page);

/* Lays the page out. It needs no pixels. A failure of either call is also left in page->error. */
ocr_status pipeline_arrange(const read_options *options, ocr_page *page);

#endif
