/* TIFF, through libtiff. */
#include "base/util.h"
#include "image/rows.h"
#include "input/decoders.h"
#include "input/tiff_file.h"

#include <stdlib.h>

#define MAX_SAMPLES 8

typedef struct {
    uint32_t width, height;
    uint32_t band; /* the rows of a strip or tile */
    uint16_t bits, samples, photometric, planar;
    bool tiled;
} layout;

static uint16_t short_field(const ocr_tiff *tiff, uint32_t tag, uint16_t absent)
{
    uint16_t value = absent;
    tiff->lib.TIFFGetFieldDefaulted(tiff->handle, tag, &value);
    return value;
}

static uint32_t long_field(const ocr_tiff *tiff, uint32_t tag)
{
    uint32_t value = 0;
    tiff->lib.TIFFGetFieldDefaulted(tiff->handle, tag, &value);
    return value;
}

/* A thumbnail, a level of a pyramid or a transparency mask. */
static bool is_auxiliary(const ocr_tiff *tiff)
{
    return long_field(tiff, TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK);
}

/* Reading the thumbnail that such a file starts with would silently lose its text. */
static bool is_camera_raw(const ocr_tiff *tiff)
{
    uint16_t count = 0;
    uint64_t *offsets;
    return OCR_BYTES_MATCH(tiff->bytes, 8, "CR\2") ||
           (is_auxiliary(tiff) &&
            tiff->lib.TIFFGetField(tiff->handle, TIFFTAG_SUBIFD, &count, &offsets) && count > 0);
}

static ocr_status list_pages(ocr_tiff *tiff, ocr_page_index *index, ocr_error *err)
{
    if (is_camera_raw(tiff))
        return ocr_fail(err, OCR_ERR_UNSUPPORTED,
                        "camera raw files are not supported; export the picture as JPEG");
    index->entries = malloc((OCR_MAX_PAGES + 1) * sizeof *index->entries);
    if (!index->entries)
        return ocr_no_memory(err);
    index->entries[0].offset = tiff->lib.TIFFCurrentDirOffset(tiff->handle);
    bool broken = false;
    for (int seen = 1;; seen++) {
        if (seen > OCR_MAX_PAGES)
            return ocr_too_many_pages(err);
        if (broken || !is_auxiliary(tiff))
            index->entries[index->count++].offset =
                broken ? 0 : tiff->lib.TIFFCurrentDirOffset(tiff->handle);
        if (broken || tiff->lib.TIFFLastDirectory(tiff->handle))
            break;
        broken = !tiff->lib.TIFFReadDirectory(tiff->handle);
    }
    index->count = OCR_MAX(index->count, 1); /* a lone thumbnail is the image */
    return OCR_OK;
}

ocr_status ocr_index_tiff(ocr_bytes file, ocr_page_index *index, ocr_error *err)
{
    ocr_tiff tiff;
    ocr_status status = ocr_tiff_open(&tiff, file, err);
    if (status == OCR_OK)
        status = list_pages(&tiff, index, err);
    ocr_tiff_close(&tiff);
    return status;
}

static ocr_status read_layout(const ocr_tiff *tiff, layout *l, ocr_error *err)
{
    l->width = long_field(tiff, TIFFTAG_IMAGEWIDTH);
    l->height = long_field(tiff, TIFFTAG_IMAGELENGTH);
    l->bits = short_field(tiff, TIFFTAG_BITSPERSAMPLE, 1);
    l->samples = short_field(tiff, TIFFTAG_SAMPLESPERPIXEL, 1);
    l->planar = short_field(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    l->photometric = short_field(tiff, TIFFTAG_PHOTOMETRIC,
                                 l->samples >= 3 ? PHOTOMETRIC_RGB
                                 : l->bits == 1  ? PHOTOMETRIC_MINISWHITE
                                                 : PHOTOMETRIC_MINISBLACK);
    l->tiled = tiff->lib.TIFFIsTiled(tiff->handle);
    l->band = long_field(tiff, l->tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP);

    uint64_t tile = l->tiled ? (uint64_t)l->band * long_field(tiff, TIFFTAG_TILEWIDTH) : 0;
    if (tile > (1 << 24) && tile / 4 > (uint64_t)l->width * l->height)
        return ocr_fail(err, OCR_ERR_LIMIT, "the TIFF's tiles are far larger than its image");
    if (l->samples > MAX_SAMPLES)
        return ocr_fail(err, OCR_ERR_LIMIT, "the TIFF has %d samples a pixel; the limit is %d",
                        l->samples, MAX_SAMPLES);
    uint16_t compression = short_field(tiff, TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    if (!tiff->lib.TIFFIsCODECConfigured(compression))
        return ocr_fail(err, OCR_ERR_UNSUPPORTED,
                        "TIFF compression %d is not supported; save the file with LZW or as PNG",
                        compression);
    l->band = OCR_CLAMP(l->band, 1, OCR_MAX(l->height, 1));
    return OCR_OK;
}

static void read_metadata(const ocr_tiff *tiff, ocr_decoded *into)
{
    float x = 0, y = 0;
    tiff->lib.TIFFGetField(tiff->handle, TIFFTAG_XRESOLUTION, &x);
    tiff->lib.TIFFGetField(tiff->handle, TIFFTAG_YRESOLUTION, &y);
    uint16_t unit = short_field(tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
    /* A fax without a unit still needs its two resolutions, for the shape of its pixels. */
    float scale = unit == RESUNIT_CENTIMETER ? 2.54f : unit == RESUNIT_INCH || x != y ? 1 : 0;
    into->image.dpi_x = x * scale;
    into->image.dpi_y = y * scale;
    into->orientation = short_field(tiff, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
}

/* What scanners write: strips of black and white, or of bytes that the canvas takes as they are. */
static bool is_plain(const layout *l)
{
    if (l->tiled || (l->samples > 1 && l->planar != PLANARCONFIG_CONTIG))
        return false;
    if (l->photometric == PHOTOMETRIC_MINISWHITE)
        return l->samples == 1 && l->bits == 1;
    if (l->photometric == PHOTOMETRIC_MINISBLACK)
        return l->bits == 8 ? l->samples <= 2 : l->samples == 1 && l->bits == 1;
    return l->photometric == PHOTOMETRIC_RGB && l->samples == 3 && l->bits == 8;
}

static ocr_status draw_plain(ocr_tiff *tiff, const layout *l, ocr_canvas *canvas, ocr_error *err)
{
    size_t stride = ((size_t)l->width * l->samples * l->bits + 7) / 8;
    uint8_t *strip = calloc(l->band, stride);
    ocr_status status = strip ? OCR_OK : ocr_no_memory(err);
    for (uint32_t top = 0; top < l->height && status == OCR_OK; top += l->band) {
        size_t rows = OCR_MIN(l->band, l->height - top);
        tmsize_t size = (tmsize_t)(rows * stride);
        if (tiff->lib.TIFFReadEncodedStrip(tiff->handle, top / l->band, strip, size) != size)
            status = ocr_tiff_damaged(tiff, err);
        for (size_t y = 0; y < rows && status == OCR_OK; y++)
            if (l->bits == 1)
                ocr_row_from_bits(ocr_canvas_grey_row(canvas), strip + y * stride, l->width,
                                  l->photometric == PHOTOMETRIC_MINISWHITE);
            else
                status = ocr_canvas_put(canvas, strip + y * stride, l->samples, err);
    }
    free(strip);
    return status;
}

static ocr_status put_packed_row(ocr_canvas *canvas, uint32_t *packed, size_t width,
                                 bool premultiplied, ocr_error *err)
{
    uint8_t *rgba = (uint8_t *)packed;
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    for (size_t x = 0; x < width; x++)
        packed[x] = __builtin_bswap32(packed[x]);
#endif
    if (premultiplied)
        ocr_row_unpremultiply(rgba, width, 4);
    return ocr_canvas_put(canvas, rgba, 4, err);
}

static ocr_status draw_any(ocr_tiff *tiff, const layout *l, ocr_canvas *canvas, ocr_error *err)
{
    TIFFRGBAImage source;
    char why[1024] = "";
    if (!tiff->lib.TIFFRGBAImageBegin(&source, tiff->handle, 1, why))
        return ocr_fail(err, OCR_ERR_UNSUPPORTED,
                        "this kind of TIFF is not supported (%.150s); convert it to PNG", why);
    source.req_orientation = source.orientation; /* as stored: the canvas does the turning */
    bool premultiplied = source.alpha && l->samples > 2;
    uint32_t *band = calloc((size_t)l->band * l->width, sizeof *band);
    ocr_status status = band ? OCR_OK : ocr_no_memory(err);
    for (uint32_t top = 0; top < l->height && status == OCR_OK; top += l->band) {
        uint32_t rows = OCR_MIN(l->band, l->height - top);
        source.row_offset = (int)top;
        if (!tiff->lib.TIFFRGBAImageGet(&source, band, l->width, rows))
            status = ocr_tiff_damaged(tiff, err);
        for (size_t y = 0; y < rows && status == OCR_OK; y++)
            status = put_packed_row(canvas, band + y * l->width, l->width, premultiplied, err);
    }
    free(band);
    tiff->lib.TIFFRGBAImageEnd(&source);
    return status;
}

static ocr_status decode(ocr_tiff *tiff, uint64_t offset, ocr_canvas *canvas, ocr_error *err)
{
    if (offset != tiff->lib.TIFFCurrentDirOffset(tiff->handle) &&
        !tiff->lib.TIFFSetSubDirectory(tiff->handle, offset))
        return ocr_tiff_damaged(tiff, err);
    layout l;
    ocr_status status = read_layout(tiff, &l, err);
    if (status == OCR_OK)
        status = ocr_canvas_begin(canvas, l.width, l.height, err);
    if (status != OCR_OK)
        return status;
    read_metadata(tiff, &canvas->result);
    tiff->problem[0] = '\0';
    status = is_plain(&l) ? draw_plain(tiff, &l, canvas, err) : draw_any(tiff, &l, canvas, err);
    return status == OCR_OK && tiff->lost_pixels ? ocr_tiff_damaged(tiff, err) : status;
}

ocr_status ocr_decode_tiff(ocr_bytes file, const ocr_page_entry *page, ocr_canvas *canvas,
                           ocr_error *err)
{
    if (page->offset == 0)
        return ocr_fail(err, OCR_ERR_CORRUPT,
                        "damaged TIFF: this page and any that follow are missing");
    ocr_tiff tiff;
    ocr_status status = ocr_tiff_open(&tiff, file, err);
    if (status == OCR_OK)
        status = decode(&tiff, page->offset, canvas, err);
    ocr_tiff_close(&tiff);
    return status;
}
