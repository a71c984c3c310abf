/* TIFF, through libtiff: its pages, and what their tags mean. */
#include "base/util.h"
#include "input/decoders.h"
#include "input/tiff_pixels.h"

#include <stdlib.h>

/* A tile of more pixels than this, 4096 a side, may not be over four times its image. */
#define MAX_SPARE_TILE (1 << 24)

/* A thumbnail, a level of a pyramid or a transparency mask. */
static bool is_auxiliary(const ocr_tiff *tiff)
{
    return ocr_tiff_long(tiff, TIFFTAG_SUBFILETYPE) & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK);
}

/* Reading the thumbnail that such a file starts with would silently lose its text. */
static bool is_camera_raw(const ocr_tiff *tiff)
{
    char mark[3];
    uint16_t count = 0;
    uint64_t *offsets;
    return (ocr_file_read(tiff->file, 8, mark, 3) == 3 && memcmp(mark, "CR\2", 3) == 0) ||
           (is_auxiliary(tiff) &&
            tiff->lib.TIFFGetField(tiff->handle, TIFFTAG_SUBIFD, &count, &offsets) && count > 0);
}

static ocr_status list_pages(ocr_tiff *tiff, ocr_page_offsets *pages, ocr_error *err)
{
    if (is_camera_raw(tiff))
        return ocr_fail(err, OCR_ERR_UNSUPPORTED,
                        "camera raw files are not supported; export the picture as JPEG");
    pages->offsets = malloc((OCR_MAX_PAGES + 1) * sizeof *pages->offsets);
    if (!pages->offsets)
        return ocr_no_memory(err);
    pages->offsets[0] = tiff->lib.TIFFCurrentDirOffset(tiff->handle);
    bool broken = false;
    for (int seen = 1;; seen++) {
        if (seen > OCR_MAX_PAGES)
            return ocr_too_many_pages(err);
        if (broken || !is_auxiliary(tiff))
            pages->offsets[pages->count++] =
                broken ? 0 : tiff->lib.TIFFCurrentDirOffset(tiff->handle);
        if (broken || tiff->lib.TIFFLastDirectory(tiff->handle))
            break;
        broken = !tiff->lib.TIFFReadDirectory(tiff->handle);
    }
    pages->count = OCR_MAX(pages->count, 1); /* a lone thumbnail is the image */
    return OCR_OK;
}

ocr_status ocr_list_tiff_pages(const ocr_file *file, ocr_page_offsets *pages, ocr_error *err)
{
    ocr_tiff tiff;
    ocr_status status = ocr_tiff_open(&tiff, file, 0, err);
    if (status == OCR_OK)
        status = list_pages(&tiff, pages, err);
    ocr_tiff_close(&tiff);
    return status;
}

/* libtiff converts YCbCr only of 8 bits and, in planes, only with colour at full size. Of the
 * other kinds the luma is read, as grey. */
static bool only_luma_is_read(const ocr_tiff *tiff, const ocr_tiff_layout *l)
{
    uint16_t across = 1, down = 1;
    tiff->lib.TIFFGetFieldDefaulted(tiff->handle, TIFFTAG_YCBCRSUBSAMPLING, &across, &down);
    bool subsampled = across > 1 || down > 1;
    bool usual = l->format.bits == 8 && l->samples == 3;
    return l->planar ? subsampled || !usual : l->samples == 1 || (!subsampled && !usual);
}

static unsigned count_colours(const ocr_tiff *tiff, const ocr_tiff_layout *l)
{
    switch (l->photometric) {
    case PHOTOMETRIC_MINISWHITE:
    case PHOTOMETRIC_MINISBLACK:
    case PHOTOMETRIC_PALETTE:
        return 1;
    case PHOTOMETRIC_RGB:
        return l->samples >= 3 ? 3 : 1;
    case PHOTOMETRIC_SEPARATED:
        return l->samples >= 4 && ocr_tiff_short(tiff, TIFFTAG_INKSET, INKSET_CMYK) == INKSET_CMYK
                   ? 4
                   : 0;
    case PHOTOMETRIC_YCBCR:
        return only_luma_is_read(tiff, l);
    default:
        return 0;
    }
}

static void find_alpha(const ocr_tiff *tiff, ocr_tiff_layout *l)
{
    uint16_t count = 0, *meanings = NULL;
    tiff->lib.TIFFGetField(tiff->handle, TIFFTAG_EXTRASAMPLES, &count, &meanings);
    for (unsigned i = 0; i < count && count < l->samples && !l->alpha; i++)
        if (meanings[i] != EXTRASAMPLE_UNSPECIFIED && l->samples - count + i >= l->colours) {
            l->alpha = l->samples - count + i;
            l->premultiplied = meanings[i] == EXTRASAMPLE_ASSOCALPHA;
        }
}

static ocr_status read_format(const ocr_tiff *tiff, ocr_sample_format *format, ocr_error *err)
{
    unsigned bits = ocr_tiff_short(tiff, TIFFTAG_BITSPERSAMPLE, 1);
    uint16_t type = ocr_tiff_short(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    *format = (ocr_sample_format){.type = type == SAMPLEFORMAT_IEEEFP ? OCR_SAMPLE_FLOAT
                                          : type == SAMPLEFORMAT_INT  ? OCR_SAMPLE_SIGNED
                                                                      : OCR_SAMPLE_UNSIGNED,
                                  .bits = bits,
                                  .big_endian = OCR_HOST_IS_BIG_ENDIAN};
    if (format->type == OCR_SAMPLE_FLOAT ? bits == 16 || bits == 32 || bits == 64
                                         : bits >= 1 && bits <= 32 && type <= SAMPLEFORMAT_VOID)
        return OCR_OK;
    return ocr_fail(err, OCR_ERR_UNSUPPORTED,
                    "TIFF samples of %u bits in format %d are not supported; convert it to PNG",
                    bits, type);
}

static ocr_status read_layout(const ocr_tiff *tiff, ocr_tiff_layout *l, ocr_error *err)
{
    bool tiled = tiff->lib.TIFFIsTiled(tiff->handle);
    *l = (ocr_tiff_layout){
        .width = ocr_tiff_long(tiff, TIFFTAG_IMAGEWIDTH),
        .height = ocr_tiff_long(tiff, TIFFTAG_IMAGELENGTH),
        .band = ocr_tiff_long(tiff, tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP),
        .tile_width = tiled ? ocr_tiff_long(tiff, TIFFTAG_TILEWIDTH) : 0,
        .samples = ocr_tiff_short(tiff, TIFFTAG_SAMPLESPERPIXEL, 1),
        .compression = ocr_tiff_short(tiff, TIFFTAG_COMPRESSION, COMPRESSION_NONE)};
    uint64_t tile = (uint64_t)l->band * l->tile_width;
    if (tile > MAX_SPARE_TILE && tile / 4 > (uint64_t)l->width * l->height)
        return ocr_fail(err, OCR_ERR_LIMIT, "the TIFF's tiles are far larger than its image");
    if (l->samples > OCR_TIFF_MAX_SAMPLES)
        return ocr_fail(err, OCR_ERR_LIMIT, "the TIFF has %d samples a pixel; the limit is %d",
                        l->samples, OCR_TIFF_MAX_SAMPLES);
    if (!tiff->lib.TIFFIsCODECConfigured(l->compression))
        return ocr_fail(err, OCR_ERR_UNSUPPORTED,
                        "TIFF compression %d is not supported; save the file with LZW or as PNG",
                        l->compression);
    ocr_status status = read_format(tiff, &l->format, err);
    l->band = OCR_CLAMP(l->band, 1, OCR_MAX(l->height, 1));
    l->planar =
        l->samples > 1 && ocr_tiff_short(tiff, TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE;
    l->photometric = ocr_tiff_short(tiff, TIFFTAG_PHOTOMETRIC,
                                    l->samples >= 3       ? PHOTOMETRIC_RGB
                                    : l->format.bits == 1 ? PHOTOMETRIC_MINISWHITE
                                                          : PHOTOMETRIC_MINISBLACK);
    l->colours = count_colours(tiff, l);
    find_alpha(tiff, l);
    return status;
}

static void read_metadata(const ocr_tiff *tiff, ocr_decoded *into)
{
    float x = 0, y = 0;
    tiff->lib.TIFFGetField(tiff->handle, TIFFTAG_XRESOLUTION, &x);
    tiff->lib.TIFFGetField(tiff->handle, TIFFTAG_YRESOLUTION, &y);
    uint16_t unit = ocr_tiff_short(tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
    /* A fax without a unit still needs its two resolutions, for the shape of its pixels. */
    float scale = unit == RESUNIT_CENTIMETER ? 2.54f : unit == RESUNIT_INCH || x != y ? 1 : 0;
    into->image.dpi_x = x * scale;
    into->image.dpi_y = y * scale;
    into->orientation = ocr_tiff_short(tiff, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT);
}

static ocr_status draw(ocr_tiff *tiff, const ocr_tiff_layout *l, ocr_canvas *canvas, ocr_error *err)
{
    ocr_status status = ocr_canvas_begin(canvas, l->width, l->height, err);
    read_metadata(tiff, &canvas->result);
    return status == OCR_OK ? ocr_tiff_draw(tiff, l, canvas, err) : status;
}

/* Whether a part of the picture is wholly transparent, and all of one colour underneath. */
static bool hides_only_ground(const ocr_canvas *canvas)
{
    const ocr_image *image = &canvas->result.image;
    size_t step = (size_t)image->channels, count = (size_t)image->width * (size_t)image->height;
    const uint8_t *ground = NULL;
    for (size_t i = 0; i < count; i++) {
        if (canvas->alpha[i] != 0)
            continue;
        ground = ground ? ground : image->pixels + i * step;
        if (memcmp(ground, image->pixels + i * step, step) != 0)
            return false;
    }
    return ground != NULL;
}

/* An extra sample of no stated meaning may be padding, infrared or a saved selection, which must
 * not hide the text. But OpenCV and others write alpha in that way too. */
static ocr_status decode(ocr_tiff *tiff, ocr_canvas *canvas, ocr_error *err)
{
    ocr_tiff_layout l;
    ocr_status status = read_layout(tiff, &l, err);
    if (status != OCR_OK)
        return status;
    bool guess =
        !l.alpha && l.colours && l.samples > l.colours && l.photometric != PHOTOMETRIC_YCBCR;
    l.alpha = guess ? l.colours : l.alpha;
    status = draw(tiff, &l, canvas, err);
    if (status != OCR_OK || !guess || !canvas->alpha || hides_only_ground(canvas))
        return status;
    l.alpha = 0;
    ocr_canvas_clear(canvas);
    return draw(tiff, &l, canvas, err);
}

ocr_status ocr_decode_tiff_page(const ocr_file *file, uint64_t offset, ocr_canvas *canvas,
                                ocr_error *err)
{
    if (offset == 0)
        return ocr_fail(err, OCR_ERR_CORRUPT,
                        "damaged TIFF: this page and any that follow are missing");
    ocr_tiff tiff;
    ocr_status status = ocr_tiff_open(&tiff, file, offset, err);
    if (status == OCR_OK)
        status = decode(&tiff, canvas, err);
    ocr_tiff_close(&tiff);
    return status;
}
