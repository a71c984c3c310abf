/* The writers, for pages that come in any order and from any documents. */
#include "api/arguments.h"
#include "api/document.h"
#include "api/page.h"
#include "base/c_locale.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct ocr_output {
    ocr_writer *writer;
    ocr_format format;
    ocr_output_options options;
    FILE *stream;
    bool (*write)(void *context, const void *bytes, size_t size); /* if the stream is ours */
    void *write_context;

    /* Of the previous page. Its document stays open until the writer has left it. */
    char *name;
    ocr_document *document;
    int number;
};

static void warn_host(void *context, const char *file, const char *message)
{
    const ocr_output_options *options = context;
    if (options->warn)
        OCR_IN_HOST_LOCALE(options->warn(options->warn_context, file, message));
}

static ssize_t write_to_host(void *context, const char *bytes, size_t size)
{
    const ocr_output *output = context;
    bool written;
    OCR_IN_HOST_LOCALE(written = output->write(output->write_context, bytes, size));
    if (!written)
        errno = EIO;
    return written ? (ssize_t)size : 0;
}

static ocr_status start_writer(ocr_output *output, const ocr_output_options *options,
                               ocr_error *err)
{
    ocr_status status = api_check_format(output->format, err);
    if (status == OCR_OK)
        status = API_COPY_OPTIONS(&output->options, options, text_only, err);
    if (status)
        return status;
    if (output->write)
        output->stream = fopencookie(output, "w", (cookie_io_functions_t){.write = write_to_host});
    if (!output->stream)
        return ocr_no_memory(err);
    ocr_writer_options writing = {.format = output->format,
                                  .headers = output->options.headers,
                                  .text_only = output->options.text_only,
                                  .warn = warn_host,
                                  .warn_context = &output->options};
    return ocr_writer_open(&output->writer, output->stream, &writing, err);
}

static ocr_status open_output(ocr_output **out, ocr_output wanted,
                              const ocr_output_options *options, ocr_error *err)
{
    if (!out)
        return api_null_argument(err, "out");
    *out = NULL;
    if (!wanted.stream && !wanted.write)
        return api_null_argument(err, "the destination");
    ocr_output *output = malloc(sizeof *output);
    if (!output)
        return ocr_no_memory(err);
    *output = wanted;
    ocr_status status = start_writer(output, options, err);
    if (status)
        ocr_output_close(output, NULL);
    else
        *out = output;
    return status;
}

ocr_status ocr_output_open(ocr_output **out, FILE *stream, ocr_format format,
                           const ocr_output_options *options, ocr_error *err)
{
    return open_output(out, (ocr_output){.format = format, .stream = stream}, options, err);
}

ocr_status ocr_output_open_callback(ocr_output **out,
                                    bool (*write)(void *context, const void *bytes, size_t size),
                                    void *context, ocr_format format,
                                    const ocr_output_options *options, ocr_error *err)
{
    ocr_output wanted = {.format = format, .write = write, .write_context = context};
    return open_output(out, wanted, options, err);
}

static bool lacks_image(const ocr_output *output, const api_page *page)
{
    if (!ocr_format_describe(output->format)->needs_pixels || page->page.error.code ||
        (output->format == OCR_FORMAT_PDF && output->options.text_only))
        return false;
    return page->read_for != output->format && page->read_for != OCR_FORMAT_PNG;
}

static bool starts_input(const ocr_output *output, const api_page *page)
{
    return !output->name || page->info.ordinal == 1 || page->info.number <= output->number ||
           page->document != output->document || strcmp(page->info.file, output->name) != 0;
}

ocr_status ocr_output_add(ocr_output *output, const ocr_page *page, ocr_error *err)
{
    if (!output || !page)
        return api_null_argument(err, output ? "page" : "output");
    const api_page *p = api_page_of(page);
    if (lacks_image(output, p))
        return api_bad_argument(err, "%s needs the page's image; read the page for that format",
                                ocr_format_name(output->format));
    char *name = strdup(p->info.file);
    if (!name)
        return ocr_no_memory(err);
    ocr_source source = p->source;
    source.first = starts_input(output, p);
    source.last = p->info.ordinal == p->info.count;
    source.pages = p->info.pages;

    ocr_error unwanted;
    locale_t host = ocr_c_locale_enter();
    ocr_status status = ocr_writer_page(output->writer, &source, page, err ? err : &unwanted);
    if (status == OCR_OK && output->write && fflush(output->stream) != 0)
        status = ocr_fail(err, OCR_ERR_IO, "%m");
    ocr_c_locale_leave(host);

    free(output->name);
    ocr_document_close(output->document);
    output->name = name;
    output->document = api_document_share(p->document);
    output->number = p->info.number;
    return status;
}

ocr_status ocr_output_close(ocr_output *output, ocr_error *err)
{
    if (!output)
        return OCR_OK;
    ocr_error unwanted;
    locale_t host = ocr_c_locale_enter();
    ocr_status status = ocr_writer_close(output->writer, err ? err : &unwanted);
    if (output->write && output->stream && fclose(output->stream) != 0 && status == OCR_OK)
        status = ocr_fail(err, OCR_ERR_IO, "%m");
    ocr_c_locale_leave(host);
    ocr_document_close(output->document);
    free(output->name);
    free(output);
    return status;
}

static ocr_status write_page(FILE *stream, const ocr_page *page, ocr_format format, ocr_error *err)
{
    ocr_output *output;
    ocr_status status = ocr_output_open(&output, stream, format, NULL, err);
    if (status == OCR_OK)
        status = ocr_output_add(output, page, err);
    ocr_status closed = ocr_output_close(output, status ? NULL : err);
    return status ? status : closed;
}

ocr_status ocr_page_write(const ocr_page *page, ocr_format format, char **out, size_t *size,
                          ocr_error *err)
{
    if (!out)
        return api_null_argument(err, "out");
    *out = NULL;
    size_t written = 0;
    FILE *stream = open_memstream(out, &written);
    ocr_status status = stream ? write_page(stream, page, format, err) : ocr_no_memory(err);
    if (stream && (fclose(stream) != 0 || !*out) && status == OCR_OK)
        status = ocr_no_memory(err);
    if (status) {
        free(*out);
        *out = NULL;
    }
    if (size)
        *size = status ? 0 : written;
    return status;
}

void ocr_free(void *bytes)
{
    free(bytes);
}
