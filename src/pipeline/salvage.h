/* A second reading of a page must lose nothing that the first one had. */
#ifndef OCR_PIPELINE_SALVAGE_H
#define OCR_PIPELINE_SALVAGE_H

#include "page/page.h"

/* Moves to `page` the well-read lines and the unread text of `first` that lie where it has none.
 * Text that the top or bottom of an image of this height cuts stays reported, whatever was read
 * there. False without memory. */
bool pipeline_salvage(ocr_page *first, int height, ocr_page *page);

#endif
