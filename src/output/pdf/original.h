/* A PDF given as input, with our text added to its pages. */
#ifndef OCR_OUTPUT_PDF_ORIGINAL_H
#define OCR_OUTPUT_PDF_ORIGINAL_H

#include "input/pdf/pdf.h"
#include "output/pdf/page.h"

typedef struct {
    pdf_objects objects; /* a copy of ours, which nobody reads from meanwhile */
    pdf_faces faces;
    int fd;
    char *name;
    PDF_LIST(int) pages; /* those that go into the output, rising */
    bool changed;

    pdf_font *font;
    pdf_id font_id;  /* 0 until a page needs it */
    char *font_file; /* a PDF that holds only the font */
    pdf_objects font_objects;
} pdf_original;

/* Close it also after a failure. */
ocr_status pdf_original_open(pdf_original *original, const ocr_source *source, ocr_error *err);
void pdf_original_close(pdf_original *original);

/* Keeps the page. One that was not read stays as it is. */
ocr_status pdf_original_add_page(pdf_original *original, const ocr_source *source,
                                 const ocr_page *page, ocr_error *err);
/* Completes the font, and removes the pages that were not added. */
ocr_status pdf_original_finish(pdf_original *original, ocr_error *err);

bool pdf_original_is_signed(pdf_original *original);

/* False where the finished file is the input as it was, which has no faults to mend either. */
bool pdf_original_needs_rewriting(pdf_original *original);

/* These write the file whole: as it came, and as it is now. The second closes the objects. */
ocr_status pdf_original_copy(const pdf_original *original, FILE *stream, ocr_error *err);
ocr_status pdf_original_save(pdf_original *original, FILE *stream, ocr_error *err);

/* Adds the invisible text to one page, in place of any that earlier OCR left there. */
ocr_status pdf_put_layer(pdf_original *original, const ocr_source *source, const ocr_page *page,
                         ocr_error *err);

#endif
