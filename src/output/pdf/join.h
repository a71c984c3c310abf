/* Copies the pages of PDFs into a file that has other pages too. One input is open at a time. */
#ifndef OCR_OUTPUT_PDF_JOIN_H
#define OCR_OUTPUT_PDF_JOIN_H

#include "output/pdf/original.h"

typedef PDF_LIST(int) pdf_object_list;

/* An input's outline, which becomes one closed item. */
typedef struct {
    int number, first, last, count;
    char *title;
} pdf_joined_outline;

/* What the catalog must list, by the numbers in the output. Zero it to start. */
typedef struct {
    pdf_object_list pages, fields, layers, hidden_layers;
    PDF_LIST(pdf_joined_outline) outlines;
    int form_resources; /* those of the first form, or 0 */
    bool needs_appearances, has_pdfs;
} pdf_joined;

/* The pages become children of the object `page_tree`. */
ocr_status pdf_join(pdf_joined *joined, pdf_file *file, int page_tree, pdf_original *original,
                    ocr_error *err);

/* What the input has that a joined file cannot keep, such as "its attachments", or NULL. */
const char *pdf_join_loss(pdf_original *original);

/* Writes the catalog and the page tree, and frees the lists. */
void pdf_write_catalog(pdf_joined *joined, pdf_file *pdf, int catalog, int page_tree);

#endif
