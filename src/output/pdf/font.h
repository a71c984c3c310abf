/* A font in which every character is the same empty glyph, and a map back to Unicode. */
#ifndef OCR_OUTPUT_PDF_FONT_H
#define OCR_OUTPUT_PDF_FONT_H

#include "base/utf8.h"
#include "output/pdf/file.h"

/* In thousandths of the font size, which is the height of a line. */
enum { PDF_GLYPH_WIDTH = 500, PDF_ASCENT = 780, PDF_DESCENT = PDF_ASCENT - 1000 };

/* Large, but sparsely touched: take it from calloc. */
typedef struct {
    uint16_t codes[OCR_CODE_POINTS]; /* 0 for a character not yet used */
    uint32_t characters[UINT16_MAX]; /* by code less one */
    size_t count;
} pdf_font;

/* One UTF-16 unit, or a pair of surrogates with the first in the high half. */
static inline unsigned pdf_utf16(uint32_t c)
{
    return c <= 0xFFFF ? c : 0xD800DC00 | (c - 0x10000) >> 10 << 16 | (c & 0x3FF);
}

/* The two-byte code that stands for a character in this document. */
unsigned pdf_font_code(pdf_font *font, uint32_t character);

/* Writes the font as object `number`, once all its characters are known. */
void pdf_font_write(const pdf_font *font, pdf_file *pdf, int number);

#endif
