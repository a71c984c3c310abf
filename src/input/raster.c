#include "input/formats.h"

#include "base/fork_safe.h"
#include "input/decoders.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

/* Bytes that hold a file's header with any metadata before it. */
#define HEAD_SIZE ((size_t)1 << 20)

struct ocr_raster {
    ocr_file *file;
    const ocr_input_format *format;
    ocr_page_offsets pages; /* empty for the formats of one page */
    pthread_mutex_t loading;
};

/* Most decoding libraries fail in the same way for want of memory as for damage. */
static ocr_status blame_memory(ocr_status status, ocr_error *err)
{
    return status == OCR_ERR_CORRUPT && errno == ENOMEM ? ocr_no_memory(err) : status;
}

static ocr_status list_pages(ocr_raster *raster, ocr_error *err)
{
    /* A small file gives up its descriptor, since a batch keeps many open. */
    ocr_status status = ocr_file_is_large(raster->file) ? OCR_OK : ocr_file_load(raster->file, err);
    errno = 0;
    if (status == OCR_OK)
        status = blame_memory(raster->format->list_pages(raster->file, &raster->pages, err), err);
    return status;
}

ocr_status ocr_raster_open(ocr_raster **out, ocr_file *file, ocr_error *err)
{
    ocr_raster *raster = *out = calloc(1, sizeof *raster);
    if (!raster)
        return ocr_no_memory(err);
    raster->file = file;
    raster->format = ocr_input_format_of(file->kind);
    pthread_mutex_init(&raster->loading, NULL);
    ocr_status status = raster->format->list_pages ? list_pages(raster, err) : OCR_OK;
    if (status != OCR_OK) {
        ocr_raster_close(raster);
        *out = NULL;
    }
    return status;
}

void ocr_raster_close(ocr_raster *raster)
{
    if (!raster)
        return;
    pthread_mutex_destroy(&raster->loading);
    free(raster->pages.offsets);
    free(raster);
}

int ocr_raster_pages(const ocr_raster *raster)
{
    return raster->pages.count ? raster->pages.count : 1;
}

/* A file that is past a limit by its header is refused before gigabytes of it are read. */
static ocr_status check_head(const ocr_raster *raster, ocr_decode_options options, ocr_error *err)
{
    uint8_t *head = malloc(HEAD_SIZE);
    if (!head)
        return ocr_no_memory(err);
    ocr_bytes bytes = {head, ocr_file_read(raster->file, 0, head, HEAD_SIZE)};
    ocr_canvas canvas = {.options = options};
    ocr_error found = {0};
    ocr_status status = raster->format->draw(bytes, &canvas, &found);
    ocr_canvas_clear(&canvas);
    free(head);
    return status == OCR_ERR_LIMIT ? ocr_fail(err, status, "%s", found.message) : OCR_OK;
}

/* Only when a page is wanted, so that a batch, which opens its files in turn, reads in parallel. */
static ocr_status load(ocr_raster *raster, ocr_decode_options options, ocr_error *err)
{
    ocr_fork_safe_lock(&raster->loading);
    ocr_file *file = raster->file;
    ocr_status status = ocr_file_is_large(file) ? check_head(raster, options, err) : OCR_OK;
    if (status == OCR_OK)
        status = ocr_file_load(file, err);
    ocr_fork_safe_unlock(&raster->loading);
    return status;
}

static ocr_status draw(const ocr_raster *raster, int page, ocr_canvas *canvas, ocr_error *err)
{
    const ocr_input_format *format = raster->format;
    errno = 0;
    ocr_status status =
        format->draw
            ? format->draw(raster->file->bytes, canvas, err)
            : format->draw_page(raster->file, raster->pages.offsets[page - 1], canvas, err);
    return blame_memory(status, err);
}

ocr_status ocr_raster_draw(ocr_raster *raster, int page, ocr_canvas *canvas, ocr_error *err)
{
    ocr_status status = raster->format->draw ? load(raster, canvas->options, err) : OCR_OK;
    if (status != OCR_OK)
        return status;
    status = draw(raster, page, canvas, err);
    if (status == OCR_OK && ocr_canvas_fit_levels(canvas))
        status = draw(raster, page, canvas, err);
    return ocr_file_check_unchanged(raster->file, err) == OCR_OK ? status : OCR_ERR_IO;
}
