/* WebP, through libwebp. Of an animation it reads the first frame. */
#include "base/library.h"
#include "input/decoders.h"
#include "input/exif.h"

#include <stdlib.h>
#include <webp/decode.h>

#define FUNCTIONS(X) X(WebPGetInfo) X(WebPDecodeRGBAInto)

enum { RIFF_HEADER = 12, CHUNK_HEADER = 8, FRAME_HEADER = 16 };

typedef struct {
    FUNCTIONS(OCR_POINTER)
} functions;

typedef struct {
    ocr_bytes data;
    bool animated; /* then it may cover only a part of the canvas, whose rest is transparent */
    size_t left, top;
} frame;

static bool find_chunk(ocr_bytes file, const char type[4], ocr_bytes *body)
{
    for (size_t at = RIFF_HEADER; ocr_bytes_hold(file, at, CHUNK_HEADER);) {
        size_t size = ocr_bytes_le(file, at + 4, 4);
        if (!ocr_bytes_hold(file, at + CHUNK_HEADER, size))
            return false;
        if (memcmp(file.data + at, type, 4) == 0) {
            *body = (ocr_bytes){file.data + at + CHUNK_HEADER, size};
            return true;
        }
        at += CHUNK_HEADER + size + size % 2;
    }
    return false;
}

/* Also begins the canvas. */
static ocr_status find_frame(const functions *lib, ocr_bytes file, frame *f, ocr_canvas *canvas,
                             ocr_error *err)
{
    ocr_bytes chunk;
    *f = (frame){.data = file};
    if (find_chunk(file, "ANMF", &chunk) && chunk.size > FRAME_HEADER)
        *f = (frame){.data = {chunk.data + FRAME_HEADER, chunk.size - FRAME_HEADER},
                     .animated = true,
                     .left = 2 * (size_t)ocr_bytes_le(chunk, 0, 3),
                     .top = 2 * (size_t)ocr_bytes_le(chunk, 3, 3)};
    int width, height, frame_width, frame_height;
    if (!lib->WebPGetInfo(file.data, file.size, &width, &height) ||
        !lib->WebPGetInfo(f->data.data, f->data.size, &frame_width, &frame_height))
        return ocr_fail(err, OCR_ERR_CORRUPT, "damaged WebP: its header cannot be read");
    if (f->left + (size_t)frame_width > (size_t)width ||
        f->top + (size_t)frame_height > (size_t)height)
        return ocr_fail(err, OCR_ERR_CORRUPT, "damaged WebP: a frame lies outside its canvas");
    return ocr_canvas_begin(canvas, (uint64_t)width, (uint64_t)height, err);
}

ocr_status ocr_decode_webp(ocr_bytes file, ocr_canvas *canvas, ocr_error *err)
{
    static const ocr_library library = {{"libwebp.so.7"}, "WebP", "libwebp7", FUNCTIONS(OCR_NAME)};
    functions lib;
    ocr_status status = ocr_library_load(&library, &lib, err);
    if (status != OCR_OK)
        return status;

    frame first;
    status = find_frame(&lib, file, &first, canvas, err);
    if (status != OCR_OK)
        return status;
    ocr_bytes exif;
    if (find_chunk(file, "EXIF", &exif))
        ocr_exif_read(exif, &canvas->result);

    const ocr_image *image = &canvas->result.image;
    size_t stride = 4 * (size_t)image->width, size = stride * (size_t)image->height;
    size_t corner = first.top * stride + 4 * first.left;
    uint8_t *rgba = first.animated ? calloc(1, size) : ocr_allocate_pixels(size);
    if (!rgba)
        return ocr_no_memory(err);
    if (lib.WebPDecodeRGBAInto(first.data.data, first.data.size, rgba + corner, size - corner,
                               (int)stride))
        status = ocr_canvas_put_all(canvas, rgba, stride, 4, err);
    else
        status = ocr_fail(err, OCR_ERR_CORRUPT, "WebP data is damaged or ends early");
    free(rgba);
    return status;
}
