/* The two layers of a PDF page. */
#ifndef OCR_OUTPUT_PDF_PAGE_H
#define OCR_OUTPUT_PDF_PAGE_H

#include "input/pdf/list.h"
#include "output/output.h"
#include "output/pdf/font.h"

/* Writes the image as object `number`: the source's JPEG data where PDF can hold it, or else the
 * pixels. Returns the EXIF orientation that it must be drawn with. */
int pdf_write_image(pdf_file *pdf, int number, const ocr_source *source, const ocr_image *image);

/* Appends the G4 code of rows of bits, in which 1 is black. False without libtiff or memory. */
bool pdf_encode_g4(uint8_t *bits, int width, int height, pdf_buffer *out);

/* Writes the operators of the invisible text. `scale` is points to the pixel. */
void pdf_write_text(pdf_file *pdf, pdf_font *font, const char *font_name, const ocr_page *page,
                    ocr_point scale);

/* Writes UTF-8 text as a string of UTF-16. */
void pdf_write_string(pdf_file *pdf, const char *text);

#endif
