#include "input/formats.h"

#include "input/decoders.h"

#include <pthread.h>
#include <stdlib.h>

struct ocr_raster {
    ocr_file *file;
    ocr_page_index index; /* empty for the formats of one page */
    pthread_mutex_t loading;
};

ocr_status ocr_raster_open(ocr_raster **out, ocr_file *file, ocr_error *err)
{
    ocr_raster *raster = *out = calloc(1, sizeof *raster);
    if (!raster)
        return ocr_no_memory(err);
    raster->file = file;
    pthread_mutex_init(&raster->loading, NULL);
    if (file->kind != OCR_KIND_TIFF)
        return OCR_OK;
    ocr_status status = ocr_file_load(file, err);
    if (status == OCR_OK)
        status = ocr_index_tiff(file->bytes, &raster->index, err);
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
    free(raster->index.entries);
    free(raster);
}

int ocr_raster_pages(const ocr_raster *raster)
{
    return raster->index.count ? raster->index.count : 1;
}

ocr_status ocr_raster_draw(ocr_raster *raster, int page, ocr_canvas *canvas, ocr_error *err)
{
    static ocr_status (*const decoders[])(ocr_bytes, ocr_canvas *, ocr_error *) = {
        [OCR_KIND_PNG] = ocr_decode_png,   [OCR_KIND_JPEG] = ocr_decode_jpeg,
        [OCR_KIND_WEBP] = ocr_decode_webp, [OCR_KIND_HEIF] = ocr_decode_heif,
        [OCR_KIND_BMP] = ocr_decode_bmp,   [OCR_KIND_GIF] = ocr_decode_gif,
        [OCR_KIND_PNM] = ocr_decode_pnm,
    };
    ocr_error unwanted;
    err = err ? err : &unwanted;
    ocr_file *file = raster->file;
    if (file->kind == OCR_KIND_TIFF)
        return ocr_decode_tiff(file->bytes, &raster->index.entries[page - 1], canvas, err);
    /* Loaded only now, so that a batch, which opens its files in turn, reads them in parallel. */
    pthread_mutex_lock(&raster->loading);
    ocr_status status = ocr_file_load(file, err);
    pthread_mutex_unlock(&raster->loading);
    return status == OCR_OK ? decoders[file->kind](file->bytes, canvas, err) : status;
}
