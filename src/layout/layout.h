/* Lines to rows, blocks and reading order, by geometry alone. */
#ifndef OCR_LAYOUT_LAYOUT_H
#define OCR_LAYOUT_LAYOUT_H

#include "base/page.h"

/* Puts page->lines in reading order and sets their block and row. It works in the frame that the
 * page's rotation and skew set upright. */
ocr_status layout_page(ocr_page *page, ocr_error *err);

#endif
