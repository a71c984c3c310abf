/* GIF, through stb_image. Of an animation it reads the first frame. */
#include "input/stb.h"

enum {
    SCREEN_END = 13, /* of the signature and the screen descriptor */
    EXTENSION = 0x21,
    IMAGE = 0x2c,
    IMAGE_HEADER = 10,
    MAX_CODE_BITS = 12,
    MAX_CODES = 1 << MAX_CODE_BITS,
};

/* Bits from a chain of blocks, each of which starts with its size. */
typedef struct {
    ocr_bytes file;
    size_t at, left;
    uint32_t bits, count;
} bit_reader;

/* -1 at the end of the chain. */
static int next_code(bit_reader *r, unsigned size)
{
    for (; r->count < size; r->count += 8, r->left--) {
        if (r->left == 0)
            r->left = ocr_bytes_le(r->file, r->at++, 1);
        if (r->left == 0 || r->at >= r->file.size)
            return -1;
        r->bits |= (uint32_t)r->file.data[r->at++] << r->count;
    }
    int code = (int)(r->bits & ((1U << size) - 1));
    r->bits >>= size;
    r->count -= size;
    return code;
}

/* Whether LZW codes stand for so many pixels. Only the lengths of their strings are needed. */
static bool holds_pixels(bit_reader r, unsigned depth, int64_t wanted)
{
    uint16_t lengths[MAX_CODES] = {0};
    int clear = 1 << depth, next = clear + 2;
    unsigned size = depth + 1, previous = 0;
    while (wanted > 0) {
        int code = next_code(&r, size);
        if (code == clear) {
            next = clear + 2;
            size = depth + 1;
            previous = 0;
            continue;
        }
        if (previous && next < MAX_CODES)
            lengths[next++] = (uint16_t)(previous + 1);
        if (code < 0 || code == clear + 1 || code >= next)
            return false;
        previous = code < clear ? 1 : lengths[code];
        wanted -= previous;
        size += next >= 1 << size && size < MAX_CODE_BITS;
    }
    return true;
}

static size_t palette_size(uint32_t flags)
{
    return flags & 0x80 ? (size_t)6 << (flags & 7) : 0;
}

/* A zero ends the data, and stb leaves the rest of the picture blank without a word. */
static bool first_frame_is_whole(ocr_bytes file)
{
    size_t at = SCREEN_END + palette_size(ocr_bytes_le(file, 10, 1));
    for (; ocr_bytes_le(file, at, 1) == EXTENSION; at++)
        for (at += 2; ocr_bytes_le(file, at, 1);)
            at += 1 + ocr_bytes_le(file, at, 1);
    if (ocr_bytes_le(file, at, 1) != IMAGE)
        return false;
    int64_t pixels = (int64_t)ocr_bytes_le(file, at + 5, 2) * ocr_bytes_le(file, at + 7, 2);
    at += IMAGE_HEADER + palette_size(ocr_bytes_le(file, at + 9, 1));
    unsigned depth = ocr_bytes_le(file, at, 1);
    return pixels > 0 && depth < MAX_CODE_BITS &&
           holds_pixels((bit_reader){.file = file, .at = at + 1}, depth, pixels);
}

ocr_status ocr_decode_gif(ocr_bytes file, ocr_canvas *canvas, ocr_error *err)
{
    ocr_status status =
        ocr_check_size(&canvas->options, ocr_bytes_le(file, 6, 2), ocr_bytes_le(file, 8, 2), err);
    if (status != OCR_OK)
        return status;
    if (!first_frame_is_whole(file))
        return ocr_fail(err, OCR_ERR_CORRUPT, "GIF data is damaged or ends early");
    return ocr_decode_with_stb(file, "GIF", canvas, err);
}
