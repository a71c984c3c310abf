/* A page of the original, while its invisible text is changed. */
#ifndef OCR_OUTPUT_PDF_LAYER_H
#define OCR_OUTPUT_PDF_LAYER_H

#include "output/pdf/original.h"

/* Comments around our layer, by which a later run knows it. */
#define PDF_LAYER_START "% OCR text\n"
#define PDF_LAYER_END "% End of OCR text\n"

typedef struct {
    pdf_original *original;
    pdf_objects *o;
    const ocr_source *source;
    qpdf_oh object;
    ocr_page page; /* with only the lines to add; it owns just their array */
    pdf_content content;
    bool layer_removed; /* one of ours, whole */
} pdf_editing;

/* Gives a stream this data, compressed. */
ocr_status pdf_set_stream(pdf_objects *o, qpdf_oh stream, const void *bytes, size_t size,
                          ocr_error *err);

/* Takes out the text of earlier OCR: on a scan all of it, and else only where ours goes. */
ocr_status pdf_remove_old_text(pdf_editing *e, bool scan, ocr_error *err);

#endif
