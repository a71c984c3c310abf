/* The two layers of a PDF page. */
#ifndef OCR_OUTPUT_PDF_PAGE_H
#define OCR_OUTPUT_PDF_PAGE_H

#include "output/output.h"
#include "output/pdf/font.h"

/* Writes the image as object `number`: the source's JPEG data where PDF can hold it, or else the
 * pixels. Returns the EXIF orientation that it must be drawn with. */
int pdf_write_image(pdf_file *pdf, int number, const ocr_source *source, const ocr_image *image);

/* Writes the operators of the invisible text, in font /F. `scale` is points to the pixel. */
void pdf_write_text(pdf_file *pdf, pdf_font *font, const ocr_page *page, ocr_point scale);

#endif
