/* A page that was photographed at an angle is read and laid out in its front view, where its rows
 * are level and its columns plumb. At all other times its places are those of its own image. */
#ifndef OCR_PAGE_FRONT_H
#define OCR_PAGE_FRONT_H

#include "page/page.h"

/* A page that holds the contents of one that has a front view, moved into that view. Its image is
 * the view's, and stays the view's. */
ocr_page ocr_page_face(ocr_page *page);

/* Moves the contents of such a page back to its own, and takes its report. */
void ocr_page_take_back(ocr_page *page, ocr_page *faced);

/* The same view of the lines alone, for a page that stays as it is. They share their texts with it,
 * and the caller frees only `lines`, which is NULL without memory. */
ocr_page ocr_page_faced_copy(const ocr_page *page);

#endif
