/* A PDF that is being read. Threads may ask for any of its pages at once; they count from 1. */
#ifndef OCR_INPUT_PDF_PDF_H
#define OCR_INPUT_PDF_PDF_H

#include "input/pdf/content.h"
#include "input/pdf/words.h"

/* The descriptor must be of a regular file, and outlive the document. */
ocr_status pdf_open(pdf_document **out, int fd, ocr_error *err);
void pdf_close(pdf_document *pdf); /* accepts NULL */

int pdf_page_count(const pdf_document *pdf);
int pdf_descriptor(const pdf_document *pdf);

/* Whether qpdf has opened the file. If not, poppler has, and there are only pixels. That is
 * OCR_ERR_UNSUPPORTED where qpdf is missing. */
ocr_status pdf_objects_status(const pdf_document *pdf, ocr_error *err);

/* As pdf_content_read. */
ocr_status pdf_page_content(pdf_document *pdf, int page, pdf_content *content, ocr_error *err);

ocr_status pdf_page_words(pdf_document *pdf, const poppler_job *job, int page, pdf_words *words,
                          ocr_error *err);

/* As pdf_embedded_decode, and pdf_embedded_check. The second also tells whether the image is grey.
 */
ocr_status pdf_decode_image(pdf_document *pdf, const pdf_image *which, const poppler_job *job,
                            ocr_image *image, ocr_error *err);
ocr_status pdf_check_image(pdf_document *pdf, const pdf_image *which, const poppler_job *job,
                           bool *grey, ocr_error *err);

/* The page's size in whole pixels. */
ocr_status pdf_page_box(const pdf_frame *frame, ocr_box *box, ocr_error *err);

/* The whole page at 300 dpi. The caller frees the pixels. */
ocr_status pdf_render_page(pdf_document *pdf, const poppler_job *job, int page, ocr_image *image,
                           ocr_error *err);

#endif
