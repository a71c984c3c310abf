/* The table of formats, and what all of them do around a page. */
#include "output/writer.h"

#include "base/util.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

static const output_format *const formats[OCR_FORMAT_COUNT] = {
    [OCR_FORMAT_TEXT] = &output_text,         [OCR_FORMAT_LAYOUT] = &output_layout,
    [OCR_FORMAT_JSON] = &output_json,         [OCR_FORMAT_TSV] = &output_tsv,
    [OCR_FORMAT_HOCR] = &output_hocr,         [OCR_FORMAT_ALTO] = &output_alto,
    [OCR_FORMAT_PDF] = &output_pdf,           [OCR_FORMAT_PNG] = &output_png,
    [OCR_FORMAT_MARKDOWN] = &output_markdown, [OCR_FORMAT_CSV] = &output_csv,
    [OCR_FORMAT_XLSX] = &output_xlsx,
};

const ocr_format_info *ocr_format_describe(ocr_format format)
{
    return &formats[format]->info;
}

bool ocr_format_named(const char *name, ocr_format *format)
{
    if (strcmp(name, "md") == 0)
        name = "markdown";
    for (int i = 0; i < OCR_FORMAT_COUNT; i++) {
        if (strcmp(name, formats[i]->info.name) == 0) {
            *format = (ocr_format)i;
            return true;
        }
    }
    return false;
}

ocr_format ocr_format_for_path(const char *path)
{
    const char *suffix = strrchr(path, '.');
    if (!suffix)
        return OCR_FORMAT_TEXT;
    if (strcasecmp(suffix, ".jsonl") == 0)
        return OCR_FORMAT_JSON;
    for (int i = 0; i < OCR_FORMAT_COUNT; i++) {
        const ocr_format_info *info = &formats[i]->info;
        if (strcasecmp(suffix, info->suffix) == 0 || strcasecmp(suffix + 1, info->name) == 0)
            return (ocr_format)i;
    }
    return OCR_FORMAT_TEXT;
}

/* Call with errno cleared before the writes. */
static ocr_status check_stream(FILE *stream, ocr_error *err)
{
    if (!ferror(stream))
        return OCR_OK;
    return ocr_fail(err, OCR_ERR_IO, "%s", errno ? strerror(errno) : "write error");
}

ocr_status ocr_writer_open(ocr_writer **out, FILE *stream, const ocr_writer_options *options,
                           ocr_error *err)
{
    *out = malloc(sizeof **out);
    if (!*out)
        return ocr_no_memory(err);
    **out = (ocr_writer){.stream = stream, .options = *options};
    return OCR_OK;
}

ocr_status ocr_writer_page(ocr_writer *writer, const ocr_source *source, const ocr_page *page,
                           ocr_error *err)
{
    const output_format *format = formats[writer->options.format];
    if (source->first) {
        writer->pages_before = writer->page_number;
        writer->new_input = true;
    }
    writer->page_number = writer->pages_before + OCR_MAX(page->number, 1);
    if (page->error.code != OCR_OK && !format->writes_errors)
        return OCR_OK;

    errno = 0;
    ocr_status status = format->page(writer, source, page, err);
    if (status != OCR_OK)
        return status;
    writer->pages_written++;
    writer->new_input = false;
    return check_stream(writer->stream, err);
}

ocr_status ocr_writer_close(ocr_writer *writer, ocr_error *err)
{
    if (!writer)
        return OCR_OK;
    const output_format *format = formats[writer->options.format];
    errno = 0;
    ocr_status status = format->end ? format->end(writer, err) : OCR_OK;
    if (status == OCR_OK)
        status = check_stream(writer->stream, err);
    free(writer);
    return status;
}
