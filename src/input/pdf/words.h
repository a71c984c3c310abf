/* The words of a PDF's pages, from pdftotext. One run serves many pages. */
#ifndef OCR_INPUT_PDF_WORDS_H
#define OCR_INPUT_PDF_WORDS_H

#include "input/pdf/poppler.h"

typedef struct {
    ocr_rect box; /* in units of the page's user space, from the top left as a viewer turns it */
    size_t text;  /* where it starts in the page's text: valid UTF-8, glyphs from left to right */
} pdf_word;

/* All of a page's text, visible or not, line by line. */
typedef struct {
    PDF_LIST(pdf_word) words;
    pdf_buffer text;
} pdf_words;

void pdf_words_clear(pdf_words *words);

/* Pages that were fetched with another, and that nobody has taken yet. Zero it to start. */
typedef struct {
    struct pdf_word_slot *slots; /* by page less one */
    int pages;
    int run_length, run_end; /* of the last run */
} pdf_word_store;

/* Moves a page's words to `words`, which the caller clears. One thread at a time may call it. */
ocr_status pdf_word_store_take(pdf_word_store *store, const poppler_job *job, int page, int pages,
                               pdf_words *words, ocr_error *err);
void pdf_word_store_clear(pdf_word_store *store);

#endif
