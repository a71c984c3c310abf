/* Glyphs that stand for several right-to-left letters, as lam and alef always do. pdftotext gives a
 * word's glyphs from left to right, but the letters of such a glyph in reading order. */
#ifndef OCR_INPUT_PDF_LIGATURES_H
#define OCR_INPUT_PDF_LIGATURES_H

#include "base/geometry.h"
#include "input/pdf/lexer.h"
#include "input/pdf/objects.h"

enum { PDF_MAX_LIGATURE = 4, PDF_MAX_LIGATURES = 4096 /* in a list */ };

typedef struct {
    uint16_t letters[PDF_MAX_LIGATURE];
    size_t count;     /* 0 for any other glyph */
    unsigned code;    /* in its font */
    ocr_point middle; /* on its baseline, once it is on a page */
} pdf_ligature;

typedef PDF_LIST(pdf_ligature) pdf_ligatures;

/* What a string of UTF-16 spells, if that is such letters, or one with its marks or a joiner. */
pdf_ligature pdf_ligature_of(pdf_token string);

/* Adds those of a font's /ToUnicode, by their codes, and its size to *bytes_read. False without
 * memory. */
bool pdf_ligatures_read(pdf_ligatures *out, pdf_objects *o, qpdf_oh to_unicode, size_t *bytes_read);

/* The one whose code is these bytes, or NULL. */
const pdf_ligature *pdf_ligatures_find(const pdf_ligatures *all, const uint8_t *bytes, size_t size);

#endif
