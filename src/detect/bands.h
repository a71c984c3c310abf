/* Lines from the built-in detector's maps: each connected middle band is one. */
#ifndef OCR_DETECT_BANDS_H
#define OCR_DETECT_BANDS_H

#include "base/strip.h"
#include "detect/maps.h"

/* Adds strips in the maps' own pixels. False without memory. */
bool detect_bands_lines(const model_detector *detector, const detect_maps *maps, ocr_strips *lines);

#endif
