/* What a page's pixels show beside its text. Both calls need the page's lines, and return false
 * without memory. */
#ifndef OCR_DETECT_SURVEY_H
#define OCR_DETECT_SURVEY_H

#include "page/page.h"

/* Adds rules, shades, pictures and bullets to the page's graphics. */
bool detect_graphics(ocr_page *page);

/* Sets the size and weight of the words that were read from pixels. The page's usual weight counts
 * as regular. */
bool detect_fonts(ocr_page *page);

#endif
