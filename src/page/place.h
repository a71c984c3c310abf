/* Places on a page in whole pixels, inside its image. */
#ifndef OCR_PAGE_PLACE_H
#define OCR_PAGE_PLACE_H

#include "page/page.h"

ocr_quad ocr_place_quad(const ocr_page *page, const ocr_quad *quad);
/* The box around ocr_place_quad(), at least one pixel each way. */
ocr_box ocr_place_box(const ocr_page *page, const ocr_quad *quad);
/* The box around lines and their words. */
ocr_box ocr_place_lines(const ocr_page *page, const ocr_line *lines, size_t count);

ocr_box ocr_box_unite(ocr_box a, ocr_box b);

#endif
