#include "input/document.h"

#include "input/decoders.h"
#include "input/file.h"

#include <stdlib.h>

struct input_document {
    ocr_file file;
    ocr_page_index index; /* empty for the formats of one page */
};

static ocr_status index_pages(input_document *document, ocr_error *err)
{
    ocr_file *file = &document->file;
    if (file->kind == OCR_KIND_PDF)
        return ocr_index_pdf(file->fd, &document->index, err);
    if (file->kind != OCR_KIND_TIFF)
        return OCR_OK;
    ocr_status status = ocr_file_load(file, err);
    return status == OCR_OK ? ocr_index_tiff(file->bytes, &document->index, err) : status;
}

/* Takes the file over. */
static ocr_status adopt(input_document **out, ocr_file *file, ocr_error *err)
{
    input_document *document = calloc(1, sizeof *document);
    if (!document) {
        ocr_file_close(file);
        return ocr_no_memory(err);
    }
    document->file = *file;
    ocr_status status = index_pages(document, err);
    if (status == OCR_OK)
        *out = document;
    else
        input_close(document);
    return status;
}

ocr_status input_open(input_document **out, const char *path, ocr_error *err)
{
    *out = NULL;
    ocr_file file;
    ocr_status status = ocr_file_open(&file, path, err);
    if (status == OCR_OK)
        return adopt(out, &file, err);
    ocr_file_close(&file);
    return status;
}

ocr_status input_open_memory(input_document **out, const void *data, size_t size, ocr_error *err)
{
    *out = NULL;
    ocr_file file = {.fd = -1, .bytes = {data, size}};
    file.kind = ocr_sniff(file.bytes, err);
    if (file.kind == OCR_KIND_PDF)
        return ocr_fail(err, OCR_ERR_UNSUPPORTED, "a PDF must be in a file");
    return file.kind == OCR_KIND_NONE ? err->code : adopt(out, &file, err);
}

void input_close(input_document *document)
{
    if (!document)
        return;
    ocr_file_close(&document->file);
    free(document->index.entries);
    free(document);
}

int input_pages(const input_document *document)
{
    return document->index.count ? document->index.count : 1;
}

static ocr_status draw(input_document *document, int page, ocr_canvas *canvas, ocr_error *err)
{
    static ocr_status (*const decoders[])(ocr_bytes, ocr_canvas *, ocr_error *) = {
        [OCR_KIND_PNG] = ocr_decode_png,   [OCR_KIND_JPEG] = ocr_decode_jpeg,
        [OCR_KIND_WEBP] = ocr_decode_webp, [OCR_KIND_HEIF] = ocr_decode_heif,
        [OCR_KIND_BMP] = ocr_decode_bmp,   [OCR_KIND_GIF] = ocr_decode_gif,
        [OCR_KIND_PNM] = ocr_decode_pnm,
    };
    ocr_file *file = &document->file;
    if (file->kind == OCR_KIND_PDF)
        return ocr_decode_pdf(file->fd, page, &document->index.entries[page - 1], canvas, err);
    if (file->kind == OCR_KIND_TIFF)
        return ocr_decode_tiff(file->bytes, &document->index.entries[page - 1], canvas, err);
    /* Loaded only now, so that a batch, which opens its files in turn, reads them in parallel. */
    ocr_status status = ocr_file_load(file, err);
    return status == OCR_OK ? decoders[file->kind](file->bytes, canvas, err) : status;
}

ocr_status input_decode(input_document *document, int page, const ocr_decode_options *options,
                        ocr_decoded *out, ocr_error *err)
{
    ocr_canvas canvas = {.options = *options};
    ocr_status status = draw(document, page, &canvas, err);
    if (status == OCR_OK)
        status = ocr_canvas_finish(&canvas, err);
    if (status != OCR_OK)
        ocr_canvas_clear(&canvas);
    *out = canvas.result;
    return status;
}

const uint8_t *input_jpeg(const input_document *document, size_t *size)
{
    bool jpeg = document->file.kind == OCR_KIND_JPEG;
    *size = jpeg ? document->file.bytes.size : 0;
    return jpeg ? document->file.bytes.data : NULL;
}
