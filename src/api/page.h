/* A page as callers hold it: the stages' page, where it came from, and its public description. */
#ifndef OCR_API_PAGE_H
#define OCR_API_PAGE_H

#include "api/engine.h"
#include "output/output.h"

typedef struct {
    ocr_line_info info;
    const ocr_word_info *words;
} api_line;

typedef struct {
    ocr_block_info info;
    const ocr_cell_info *cells;
} api_block;

typedef struct {
    ocr_page page; /* first, since its address is the handle */
    ocr_page_info info;
    ocr_source source;
    char *name;             /* NULL without memory */
    ocr_document *document; /* shared, as long as the page needs it; may be NULL */
    ocr_format read_for;

    char *text;
    api_line *lines;
    ocr_word_info *words;
    api_block *blocks;
    ocr_cell_info *cells;
    ocr_unread_info *unread;
} api_page;

static inline const api_page *api_page_of(const ocr_page *page)
{
    return (const api_page *)page;
}

/* A page that is yet to be read. `document` may be NULL, and `number` counts from 1. */
void api_page_begin(api_page *page, const char *name, ocr_document *document, int number);
/* The same from malloc, and the start of the call that reads it. */
ocr_status api_page_new(api_page **out, api_reading *reading, ocr_engine *engine,
                        const ocr_read_options *options, ocr_document *document, int number,
                        ocr_error *err);
/* Reads it from its document, unless it has an error already, and finishes it. */
void api_page_read(api_page *page, const api_reading *reading);
/* Describes what was read. A failure is left in the page's error. */
void api_page_finish(api_page *page, const api_reading *reading);
/* Gives a finished page from malloc to the caller, or frees it and reports its error. */
ocr_status api_page_hand_over(api_page *page, ocr_page **out, ocr_error *err);
void api_page_clear(api_page *page);

#endif
