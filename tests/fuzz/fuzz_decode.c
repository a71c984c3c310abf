/* Recognising a file, and every decoder but PDF's with the code around it. */
#include "base/util.h"
#include "input/document.h"
#include "input/png_fast.h"
#include "input/sniff.h"

#include <stdlib.h>
#include <zlib.h>

#define MAX_PIXELS (1 << 18)

/* libheif leaks a little of its codecs' memory when they refuse a file. */
const char *__lsan_default_suppressions(void) // NOLINT(bugprone-reserved-identifier,cert-dcl*)
{
    return "leak:libdav1d\nleak:libde265\nleak:libaom\n";
}

static void check_image(const ocr_image *image)
{
    size_t count = (size_t)image->width * (size_t)image->height;
    if (count == 0 || count > MAX_PIXELS || (image->channels != 1 && image->channels != 3) ||
        !(image->dpi_x >= 0 && image->dpi_y >= 0))
        abort();
    volatile uint8_t last = image->pixels[count * (size_t)image->channels - 1];
    (void)last;
}

/* Otherwise nearly every change to a PNG would end at a checksum. */
static void mend_checksums(uint8_t *data, size_t size, const char *type)
{
    ocr_bytes body;
    for (size_t at = 0; ocr_png_next_chunk((ocr_bytes){data, size}, &at, type, &body);) {
        uLong sum = crc32(0, body.data - 4, (uInt)body.size + 4);
        for (size_t i = 0; i < 4; i++)
            data[at - 1 - i] = (uint8_t)(sum >> 8 * i);
    }
}

static void decode(const uint8_t *data, size_t size)
{
    const ocr_decode_options options = {.max_pixels = MAX_PIXELS, .keep_tints = size % 2};
    input_document *document;
    ocr_error err = {0};
    /* A PDF would start other programs. */
    if (ocr_sniff((ocr_bytes){data, size}, NULL) == OCR_KIND_PDF ||
        input_open_memory(&document, data, size, &err) != OCR_OK)
        return;
    for (int page = 1; page <= OCR_MIN(input_pages(document), 4); page++) {
        ocr_decoded decoded;
        err = (ocr_error){0};
        ocr_status status = input_decode(document, page, &options, &decoded, &err);
        /* The batch goes by the error alone. */
        if (status != err.code || (status != OCR_OK && (!err.message[0] || decoded.image.pixels)))
            abort();
        if (status == OCR_OK)
            check_image(&decoded.image);
        free(decoded.image.pixels);
    }
    input_close(document);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    decode(data, size);
    uint8_t *mended = size > 8 && data[0] == 0x89 ? malloc(size) : NULL;
    if (mended) {
        memcpy(mended, data, size);
        mend_checksums(mended, size, "IHDR");
        mend_checksums(mended, size, "IDAT");
        decode(mended, size);
        free(mended);
    }
    return 0;
}
