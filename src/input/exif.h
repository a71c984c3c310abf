#ifndef OCR_INPUT_EXIF_H
#define OCR_INPUT_EXIF_H

#include "input/bytes.h"
#include "input/document.h"

/* Takes the orientation and resolution from an EXIF block, with or without its "Exif" prefix, where
 * `into` has none yet. Damaged metadata is passed over, as viewers do. */
void ocr_exif_read(ocr_bytes exif, ocr_decoded *into);

#endif
