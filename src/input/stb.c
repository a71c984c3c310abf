#include "input/stb.h"

#include "base/util.h"

#include <stb_image.h>

/* stb takes bytes past the end as zeros. Only by feeding it ourselves do we learn of that. */
typedef struct {
    ocr_bytes file;
    size_t at;
    bool ran_out;
} feed;

static int on_read(void *user, char *to, int wanted)
{
    feed *f = user;
    size_t size = OCR_MIN((size_t)wanted, f->file.size - f->at);
    memcpy(to, f->file.data + f->at, size);
    f->at += size;
    f->ran_out |= size == 0;
    return (int)size;
}

static void on_skip(void *user, int count)
{
    feed *f = user;
    f->at += OCR_MIN((size_t)count, f->file.size - f->at);
}

static int on_eof(void *user)
{
    const feed *f = user;
    return f->at == f->file.size;
}

ocr_status ocr_decode_with_stb(ocr_bytes file, const char *format, ocr_canvas *canvas,
                               ocr_error *err)
{
    static const stbi_io_callbacks callbacks = {on_read, on_skip, on_eof};
    feed f = {.file = file};
    int width, height, channels;
    uint8_t *pixels = stbi_load_from_callbacks(&callbacks, &f, &width, &height, &channels, 0);
    const char *why = stbi_failure_reason();
    ocr_status status;
    if (f.ran_out)
        status = ocr_fail(err, OCR_ERR_CORRUPT, "%s data ends early", format);
    else if (!pixels && why && strcmp(why, "outofmem") == 0)
        status = ocr_no_memory(err);
    else if (!pixels)
        status = ocr_fail(err, OCR_ERR_CORRUPT, "damaged %s: %s", format, why ? why : "no image");
    else
        status = ocr_canvas_begin(canvas, (uint64_t)width, (uint64_t)height, err);
    if (status == OCR_OK)
        status =
            ocr_canvas_put_all(canvas, pixels, (size_t)width * (size_t)channels, channels, err);
    stbi_image_free(pixels);
    return status;
}
