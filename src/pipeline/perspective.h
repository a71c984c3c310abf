/* From which angle a page was photographed. */
#ifndef OCR_PIPELINE_PERSPECTIVE_H
#define OCR_PIPELINE_PERSPECTIVE_H

#include "page/page.h"

/* Plans the upright front view of a page whose lines were read from `image`. The view gets no
 * pixels, and no width where the page is seen from the front or does not lie in one plane. False
 * without memory. */
bool pipeline_find_front(const ocr_page *page, const ocr_image *image, ocr_front *front);

#endif
