/* The data of a PDF's streams, decoded within a limit. */
#ifndef OCR_INPUT_PDF_STREAMS_H
#define OCR_INPUT_PDF_STREAMS_H

#include "input/pdf/objects.h"

/* Undoes the stream's first `filters` filters, which must be ones for any data: Flate, LZW, run
 * lengths, ASCII. More than `limit` bytes are OCR_ERR_LIMIT. The caller frees out->items, also
 * after a failure. */
ocr_status pdf_stream_decode(pdf_objects *o, qpdf_oh stream, int filters, size_t limit,
                             pdf_buffer *out, ocr_error *err);

/* Appends what a zlib stream holds. It needs no objects, and so no lock. */
ocr_status pdf_inflate(const pdf_buffer *packed, size_t limit, pdf_buffer *out, ocr_error *err);

/* Appends the content of a page or of a form. A page's streams are joined by newlines. */
ocr_status pdf_stream_content(pdf_objects *o, qpdf_oh page_or_form, pdf_buffer *out,
                              ocr_error *err);

#endif
