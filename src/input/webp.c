/* WebP, through libwebp. Of an animation it reads the first frame. */
#include "base/library.h"
#include "input/decoders.h"
#include "input/exif.h"

#include <stdlib.h>
#include <webp/decode.h>

#define FUNCTIONS(X) X(WebPGetInfo) X(WebPDecodeRGBAInto)

enum { RIFF_HEADER = 12, CHUNK_HEADER = 8, FRAME_HEADER = 16 };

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

ocr_status ocr_decode_webp(ocr_bytes file, ocr_canvas *canvas, ocr_error *err)
{
    static const ocr_library library = {{"libwebp.so.7"}, "WebP", "libwebp7", FUNCTIONS(OCR_NAME)};
    struct {
        FUNCTIONS(OCR_POINTER)
    } lib;
    ocr_status status = ocr_library_load(&library, &lib, err);
    if (status != OCR_OK)
        return status;

    ocr_bytes picture = file, chunk;
    if (find_chunk(file, "ANMF", &chunk) && chunk.size > FRAME_HEADER)
        picture = (ocr_bytes){chunk.data + FRAME_HEADER, chunk.size - FRAME_HEADER};
    int width, height;
    if (!lib.WebPGetInfo(picture.data, picture.size, &width, &height))
        return ocr_fail(err, OCR_ERR_CORRUPT, "damaged WebP: its header cannot be read");
    status = ocr_canvas_begin(canvas, (uint64_t)width, (uint64_t)height, err);
    if (status != OCR_OK)
        return status;
    if (find_chunk(file, "EXIF", &chunk))
        ocr_exif_read(chunk, &canvas->result);

    size_t stride = 4 * (size_t)width, size = stride * (size_t)height;
    uint8_t *rgba = ocr_allocate_pixels(size);
    if (!rgba)
        return ocr_no_memory(err);
    if (lib.WebPDecodeRGBAInto(picture.data, picture.size, rgba, size, (int)stride))
        status = ocr_canvas_put_all(canvas, rgba, stride, 4, err);
    else
        status = ocr_fail(err, OCR_ERR_CORRUPT, "WebP data is damaged or ends early");
    free(rgba);
    return status;
}
