/* What the dictionary of a font says: how far its glyphs advance, how it looks, and whether its
 * codes stand for known characters. */
#ifndef OCR_INPUT_PDF_FACES_H
#define OCR_INPUT_PDF_FACES_H

#include "input/pdf/ligatures.h"
#include "input/pdf/objects.h"
#include "page/page.h"

typedef struct {
    unsigned first, last;
    float width;
} pdf_width_range;

typedef struct {
    int number;     /* of its object; 0 for a direct one */
    ocr_font style; /* its size is that of the em at a font size of 1, which Type 3 fonts choose */
    enum { PDF_ONE_BYTE, PDF_TWO_BYTES, PDF_MIXED_BYTES } codes;
    bool vertical;
    bool unmapped;     /* nothing in it says which characters its glyphs are */
    float widths[256]; /* at a font size of 1, for codes of one byte */
    float usual_width; /* for longer codes that are in no range */
    PDF_LIST(pdf_width_range) ranges;
    pdf_ligatures ligatures;
} pdf_face;

/* The faces of a document, kept from page to page. */
typedef PDF_LIST(pdf_face *) pdf_faces;

/* It lasts until the faces are cleared. NULL without memory. The size of any stream that was read
 * for it is added to *bytes_read. */
const pdf_face *pdf_faces_get(pdf_faces *faces, pdf_objects *o, qpdf_oh font, size_t *bytes_read);
void pdf_faces_clear(pdf_faces *faces);

/* The width of the glyph whose code starts the bytes, and the length of that code. */
float pdf_face_next(const pdf_face *face, const uint8_t *bytes, size_t size, size_t *length);

#endif
