/* The life of a page, from its document to the caller. */
#include "api/page.h"

#include "api/arguments.h"
#include "api/document.h"
#include "base/c_locale.h"
#include "pipeline/read.h"

#include <stdlib.h>
#include <string.h>

void api_page_begin(api_page *page, const char *name, ocr_document *document, int number)
{
    int pages = ocr_document_pages(document);
    *page = (api_page){
        .page.number = number,
        .info = {.number = number, .pages = pages, .ordinal = number, .count = pages ? pages : 1},
        .source.orientation = 1,
        .name = strdup(name),
        .document = api_document_share(document)};
    page->info.file = page->source.file = page->name ? page->name : "";
    if (!page->name)
        (void)ocr_no_memory(&page->page.error);
}

ocr_status api_page_new(api_page **out, api_reading *reading, ocr_engine *engine,
                        const ocr_read_options *options, ocr_document *document, int number,
                        ocr_error *err)
{
    ocr_status status = api_reading_begin(reading, engine, options, err);
    if (status)
        return status;
    *out = malloc(sizeof **out);
    if (!*out)
        return ocr_no_memory(err);
    api_page_begin(*out, document ? document->name : "-", document, number);
    return OCR_OK;
}

void api_page_read(api_page *page, const api_reading *reading)
{
    const read_options *options = &reading->options;
    ocr_error *err = &page->page.error;
    if (page->document && options->keep_pixels)
        page->source.document = page->document->input;
    if (page->document && err->code == OCR_OK && pipeline_check_cancel(options, err) == OCR_OK)
        pipeline_read_page(reading->reader, page->document->input, options, &page->page,
                           &page->source);
    if (!options->keep_pixels) {
        ocr_document_close(page->document);
        page->document = NULL;
    }
    api_page_finish(page, reading);
}

ocr_status api_page_hand_over(api_page *page, ocr_page **out, ocr_error *err)
{
    ocr_status status = page->page.error.code;
    if (status == OCR_OK) {
        *out = &page->page;
        return OCR_OK;
    }
    if (err)
        *err = page->page.error;
    ocr_page_free(&page->page);
    return status;
}

void api_page_clear(api_page *page)
{
    ocr_page_clear(&page->page);
    ocr_document_close(page->document);
    free(page->name);
    free(page->text);
    free(page->lines);
    free(page->words);
    free(page->blocks);
    free(page->cells);
    free(page->unread);
    *page = (api_page){0};
}

void ocr_page_free(ocr_page *page)
{
    if (page)
        api_page_clear((api_page *)page);
    free(page);
}

ocr_status ocr_read_page(ocr_engine *engine, ocr_document *document, int index,
                         const ocr_read_options *options, ocr_page **out, ocr_error *err)
{
    if (!out)
        return api_null_argument(err, "out");
    *out = NULL;
    if (!document)
        return api_null_argument(err, "document");
    int pages = ocr_document_pages(document);
    if (index < 0 || index >= pages)
        return api_bad_argument(err, "there is no page at index %d; they run from 0 to %d", index,
                                pages - 1);
    locale_t host = ocr_c_locale_enter();
    api_reading reading;
    api_page *page;
    ocr_status status = api_page_new(&page, &reading, engine, options, document, index + 1, err);
    if (status == OCR_OK) {
        api_page_read(page, &reading);
        status = api_page_hand_over(page, out, err);
    }
    ocr_c_locale_leave(host);
    return status;
}
