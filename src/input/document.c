#include "input/document.h"

#include "input/formats.h"
#include "input/pdf/pdf.h"

#include <errno.h>
#include <unistd.h>

/* One of `raster` and `pdf` is NULL. */
struct input_document {
    ocr_file file;
    ocr_raster *raster;
    pdf_document *pdf;
};

/* Poppler's programs read from a descriptor. */
static ocr_status give_descriptor(ocr_file *file, ocr_error *err)
{
    ocr_bytes bytes = file->bytes;
    ocr_status status = ocr_file_scratch(file, err);
    file->kind = OCR_KIND_PDF;
    for (size_t done = 0; status == OCR_OK && done < bytes.size;) {
        ssize_t written = write(file->fd, bytes.data + done, bytes.size - done);
        if (written < 0 && errno != EINTR)
            return ocr_fail(err, errno == EFBIG ? OCR_ERR_IO : OCR_ERR_MEMORY,
                            "cannot copy the PDF in memory: %s", strerror(errno));
        done += written > 0 ? (size_t)written : 0;
    }
    return status;
}

/* Takes over a file whose opening gave `status`. */
static ocr_status adopt(input_document **out, ocr_file *file, ocr_status status, ocr_error *err)
{
    *out = NULL;
    if (status == OCR_OK && file->kind == OCR_KIND_PDF && file->fd < 0)
        status = give_descriptor(file, err);
    input_document *document = status ? NULL : calloc(1, sizeof *document);
    if (!document) {
        ocr_file_close(file);
        return status ? status : ocr_no_memory(err);
    }
    document->file = *file;
    status = file->kind == OCR_KIND_PDF ? pdf_open(&document->pdf, file->fd, err)
                                        : ocr_raster_open(&document->raster, &document->file, err);
    if (status == OCR_OK)
        *out = document;
    else
        input_close(document);
    return status;
}

ocr_status input_open(input_document **out, const char *path, ocr_error *err)
{
    ocr_file file;
    return adopt(out, &file, ocr_file_open(&file, path, err), err);
}

ocr_status input_open_memory(input_document **out, const void *data, size_t size, ocr_error *err)
{
    ocr_file file;
    return adopt(out, &file, ocr_file_borrow(&file, data, size, err), err);
}

void input_close(input_document *document)
{
    if (!document)
        return;
    pdf_close(document->pdf);
    ocr_raster_close(document->raster);
    ocr_file_close(&document->file);
    free(document);
}

int input_pages(const input_document *document)
{
    return document->pdf ? pdf_page_count(document->pdf) : ocr_raster_pages(document->raster);
}

ocr_status input_check_page(const input_document *document, int page, ocr_error *err)
{
    int pages = input_pages(document);
    if (page < 1 || page > pages)
        return ocr_fail(err, OCR_ERR_ARGUMENT, "there is no such page; the file has %d", pages);
    return OCR_OK;
}

ocr_status input_decode(input_document *document, int page, const ocr_decode_options *options,
                        ocr_decoded *out, ocr_error *err)
{
    *out = (ocr_decoded){.orientation = 1};
    ocr_status status = input_check_page(document, page, err);
    if (status)
        return status;
    if (document->pdf) {
        poppler_job job = {.fd = document->file.fd, .max_pixels = options->max_pixels};
        return pdf_render_page(document->pdf, &job, page, &out->image, err);
    }
    ocr_canvas canvas = {.options = *options};
    status = ocr_raster_draw(document->raster, page, &canvas, err);
    if (status == OCR_OK)
        status = ocr_canvas_finish(&canvas, err);
    if (status != OCR_OK)
        ocr_canvas_clear(&canvas);
    *out = canvas.result;
    return status;
}

pdf_document *input_pdf(const input_document *document)
{
    return document->pdf;
}

const uint8_t *input_jpeg(const input_document *document, size_t *size)
{
    bool jpeg = document->file.kind == OCR_KIND_JPEG;
    *size = jpeg ? document->file.bytes.size : 0;
    return jpeg ? document->file.bytes.data : NULL;
}
