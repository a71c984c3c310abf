#include "input/tiff_pixels.h"

#include "base/util.h"
#include "image/rows.h"

#include <stdlib.h>

/* Some scanners end a page's data a row or two before the height that they state. */
enum { MAX_MISSING_ROWS = 2 };

/* The samples of one strip, or of one row of tiles. */
typedef struct {
    ocr_tiff *tiff;
    const ocr_tiff_layout *layout;
    size_t stride, tile_stride;            /* in bytes, of a row of one plane */
    uint8_t *planes[OCR_TIFF_MAX_SAMPLES]; /* NULL for those that are not needed */
    uint8_t *tile;
    uint8_t *row; /* a byte for each channel */
    uint16_t *palette[3];
    unsigned palette_shift;
} band;

/* Group 3 starts each row with a mark, so noise on the telephone line spoils only the rows that it
 * hits. The other fax codings cannot find their step again: the rest of the strip is lost. */
static bool lost_rows(const ocr_tiff *tiff, const ocr_tiff_layout *l, uint32_t top)
{
    return tiff->lost_pixels ||
           (l->compression != COMPRESSION_CCITTFAX3 &&
            (uint64_t)top + tiff->first_bad_row + MAX_MISSING_ROWS < l->height);
}

static bool read_plane(const band *b, uint16_t plane, uint32_t top, size_t rows)
{
    ocr_tiff *tiff = b->tiff;
    uint8_t *to = b->planes[plane];
    if (!b->tile) {
        tmsize_t size = (tmsize_t)(rows * b->stride);
        if (b->layout->format.bits == 1)
            memset(to, 0, (size_t)size); /* for missing rows */
        uint32_t strip = tiff->lib.TIFFComputeStrip(tiff->handle, top, plane);
        return tiff->lib.TIFFReadEncodedStrip(tiff->handle, strip, to, size) == size;
    }
    tmsize_t size = (tmsize_t)(ocr_tiff_long(tiff, TIFFTAG_TILELENGTH) * b->tile_stride);
    for (size_t x = 0, at = 0; at < b->stride; x += b->layout->tile_width, at += b->tile_stride) {
        uint32_t tile = tiff->lib.TIFFComputeTile(tiff->handle, (uint32_t)x, top, 0, plane);
        if (tiff->lib.TIFFReadEncodedTile(tiff->handle, tile, b->tile, size) != size)
            return false;
        for (size_t y = 0; y < rows; y++)
            memcpy(to + y * b->stride + at, b->tile + y * b->tile_stride,
                   OCR_MIN(b->tile_stride, b->stride - at));
    }
    return true;
}

static ocr_samples samples_of(const band *b, size_t y, unsigned sample)
{
    const ocr_tiff_layout *l = b->layout;
    return l->planar ? (ocr_samples){b->planes[sample] + y * b->stride, 0, 1, l->width}
                     : (ocr_samples){b->planes[0] + y * b->stride, sample, l->samples, l->width};
}

static void look_up(const band *b, ocr_samples indices, size_t channels)
{
    for (size_t x = 0; x < indices.count; x++) {
        uint32_t index = ocr_sample_at(indices.row, x * indices.step, &b->layout->format);
        for (size_t c = 0; c < 3; c++)
            b->row[x * channels + c] = (uint8_t)(b->palette[c][index] >> b->palette_shift);
    }
}

static ocr_status put_converted(const band *b, size_t y, ocr_canvas *canvas, ocr_error *err)
{
    const ocr_tiff_layout *l = b->layout;
    size_t channels = (b->palette[0] ? 3 : l->colours) + (l->alpha > 0);
    if (b->palette[0])
        look_up(b, samples_of(b, y, 0), channels);
    else
        for (unsigned c = 0; c < l->colours; c++)
            ocr_samples_to_bytes(b->row + c, channels, samples_of(b, y, c), &l->format,
                                 &canvas->colour_levels);
    if (l->alpha)
        ocr_samples_to_bytes(b->row + channels - 1, channels, samples_of(b, y, l->alpha),
                             &l->format, &canvas->alpha_levels);
    if (l->premultiplied)
        ocr_row_unpremultiply(b->row, l->width, (int)channels);
    if (l->photometric == PHOTOMETRIC_MINISWHITE)
        for (size_t x = 0; x < l->width; x++)
            b->row[x * channels] ^= 255;
    if (l->photometric == PHOTOMETRIC_SEPARATED)
        ocr_row_from_cmyk(b->row, l->width, (int)channels--, false);
    return ocr_canvas_put(canvas, b->row, (int)channels, err);
}

static ocr_status put_row(const band *b, size_t y, ocr_canvas *canvas, ocr_error *err)
{
    /* What scanners write needs no conversion: black and white, or bytes of grey or RGB. */
    const ocr_tiff_layout *l = b->layout;
    const uint8_t *stored = b->planes[0] + y * b->stride;
    bool bare = l->samples == l->colours && !l->planar && !b->palette[0];
    if (bare && l->samples == 1 && l->format.bits == 1) {
        ocr_row_from_bits(ocr_canvas_grey_row(canvas), stored, l->width,
                          l->photometric == PHOTOMETRIC_MINISWHITE);
        return OCR_OK;
    }
    if (bare && l->format.bits == 8 && l->format.type == OCR_SAMPLE_UNSIGNED &&
        (l->photometric == PHOTOMETRIC_MINISBLACK || l->photometric == PHOTOMETRIC_RGB))
        return ocr_canvas_put(canvas, stored, l->samples, err);
    return put_converted(b, y, canvas, err);
}

static ocr_status find_palette(band *b, ocr_error *err)
{
    unsigned bits = b->layout->format.bits, used = 0;
    if (bits > 16 || !b->tiff->lib.TIFFGetField(b->tiff->handle, TIFFTAG_COLORMAP, &b->palette[0],
                                                &b->palette[1], &b->palette[2]))
        return ocr_fail(err, OCR_ERR_CORRUPT, "damaged TIFF: its palette is missing");
    for (size_t i = 0; i < (size_t)1 << bits; i++)
        used |= b->palette[0][i] | b->palette[1][i] | b->palette[2][i];
    b->palette_shift = used > 255 ? 8 : 0; /* old programs wrote 8 bits where 16 belong */
    return OCR_OK;
}

static ocr_status prepare(band *b, ocr_error *err)
{
    const ocr_tiff_layout *l = b->layout;
    size_t pixel_bits = (size_t)l->format.bits * (l->planar ? 1 : l->samples);
    b->stride = (l->width * pixel_bits + 7) / 8;
    b->tile_stride = (l->tile_width * pixel_bits + 7) / 8;
    if (l->tile_width < l->width && l->tile_width * pixel_bits % 8)
        return ocr_fail(err, OCR_ERR_CORRUPT, "damaged TIFF: its tiles end inside a byte");
    bool enough = (b->row = calloc(l->width, 5)) != NULL;
    for (unsigned p = 0; p < (l->planar ? l->samples : 1); p++)
        if (p < l->colours || p == l->alpha)
            enough &= (b->planes[p] = calloc(l->band, b->stride)) != NULL;
    if (l->tile_width)
        enough &=
            (b->tile = calloc(ocr_tiff_long(b->tiff, TIFFTAG_TILELENGTH), b->tile_stride)) != NULL;
    if (!enough)
        return ocr_no_memory(err);
    return l->photometric == PHOTOMETRIC_PALETTE ? find_palette(b, err) : OCR_OK;
}

static ocr_status draw_samples(ocr_tiff *tiff, const ocr_tiff_layout *l, ocr_canvas *canvas,
                               ocr_error *err)
{
    band b = {.tiff = tiff, .layout = l};
    ocr_status status = prepare(&b, err);
    for (uint32_t top = 0; top < l->height && status == OCR_OK; top += l->band) {
        size_t rows = OCR_MIN(l->band, l->height - top);
        for (uint16_t p = 0; p < l->samples && status == OCR_OK; p++)
            if (b.planes[p] && (!read_plane(&b, p, top, rows) || lost_rows(tiff, l, top)))
                status = ocr_tiff_damaged(tiff, err);
        for (size_t y = 0; y < rows && status == OCR_OK; y++)
            status = put_row(&b, y, canvas, err);
    }
    for (size_t p = 0; p < OCR_COUNT(b.planes); p++)
        free(b.planes[p]);
    free(b.tile);
    free(b.row);
    return status;
}

static ocr_status put_packed_row(ocr_canvas *canvas, uint32_t *packed, size_t width,
                                 bool premultiplied, ocr_error *err)
{
    uint8_t *rgba = (uint8_t *)packed;
    for (size_t x = 0; OCR_HOST_IS_BIG_ENDIAN && x < width; x++)
        packed[x] = __builtin_bswap32(packed[x]);
    if (premultiplied)
        ocr_row_unpremultiply(rgba, width, 4);
    return ocr_canvas_put(canvas, rgba, 4, err);
}

/* YCbCr, Lab and LogLuv. */
static ocr_status draw_by_libtiff(ocr_tiff *tiff, const ocr_tiff_layout *l, ocr_canvas *canvas,
                                  ocr_error *err)
{
    TIFFRGBAImage source;
    char why[1024] = "";
    if (!tiff->lib.TIFFRGBAImageBegin(&source, tiff->handle, 1, why))
        return ocr_fail(err, OCR_ERR_UNSUPPORTED,
                        "this kind of TIFF is not supported (%.150s); convert it to PNG", why);
    source.req_orientation = source.orientation; /* as stored: the canvas does the turning */
    uint32_t *packed = calloc((size_t)l->band * l->width, sizeof *packed);
    ocr_status status = packed ? OCR_OK : ocr_no_memory(err);
    for (uint32_t top = 0; top < l->height && status == OCR_OK; top += l->band) {
        uint32_t rows = OCR_MIN(l->band, l->height - top);
        source.row_offset = (int)top;
        if (!tiff->lib.TIFFRGBAImageGet(&source, packed, l->width, rows) || lost_rows(tiff, l, top))
            status = ocr_tiff_damaged(tiff, err);
        for (size_t y = 0; y < rows && status == OCR_OK; y++)
            status = put_packed_row(canvas, packed + y * l->width, l->width, source.alpha, err);
    }
    free(packed);
    tiff->lib.TIFFRGBAImageEnd(&source);
    return status;
}

ocr_status ocr_tiff_draw(ocr_tiff *tiff, const ocr_tiff_layout *layout, ocr_canvas *canvas,
                         ocr_error *err)
{
    tiff->problem[0] = '\0';
    tiff->first_bad_row = UINT32_MAX;
    return (layout->colours ? draw_samples : draw_by_libtiff)(tiff, layout, canvas, err);
}
