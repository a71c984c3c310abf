/* The table of formats. A new one needs a kind in sniff.h, a decoder and a row here. */
#include "base/util.h"
#include "input/decoders.h"

#define STARTS(literal) OCR_BYTES_MATCH(head, 0, literal)

static bool is_png(ocr_bytes head)
{
    return STARTS("\x89PNG");
}

static bool is_jpeg(ocr_bytes head)
{
    return STARTS("\xff\xd8\xff");
}

static bool is_tiff(ocr_bytes head)
{
    return STARTS("II*\0") || STARTS("MM\0*") || STARTS("II+\0") || STARTS("MM\0+");
}

static bool is_webp(ocr_bytes head)
{
    return STARTS("RIFF") && OCR_BYTES_MATCH(head, 8, "WEBP");
}

static bool is_gif(ocr_bytes head)
{
    return STARTS("GIF87a") || STARTS("GIF89a");
}

static bool is_jpeg2000(ocr_bytes head)
{
    return STARTS("\0\0\0\x0cjP  ") || STARTS("\xff\x4f\xff\x51");
}

static bool is_jpegxl(ocr_bytes head)
{
    return STARTS("\0\0\0\x0cJXL ") || STARTS("\xff\x0a");
}

/* "BM" alone also starts ordinary text, so the size of the header must fit too. */
static bool is_bmp(ocr_bytes head)
{
    uint32_t header = ocr_bytes_le(head, 14, 4);
    return STARTS("BM") && header >= 12 && header <= 124;
}

static bool is_pnm(ocr_bytes head)
{
    if (head.size < 4 || head.data[0] != 'P' || head.data[1] < '1' || head.data[1] > '6' ||
        !ocr_is_space(head.data[2]))
        return false;
    size_t at = 3;
    while (at < head.size && (ocr_is_space(head.data[at]) || ocr_is_digit(head.data[at])))
        at++;
    /* A comment, or at least room for a width and a height. */
    return at >= 7 || (at < head.size && head.data[at] == '#');
}

/* Videos share this container; only the brands tell them apart. */
static bool is_heif(ocr_bytes head)
{
    static const char brands[][5] = {"heic", "heix", "hevc", "mif1", "msf1", "avif", "avis"};
    if (!OCR_BYTES_MATCH(head, 4, "ftyp"))
        return false;
    size_t end = OCR_MIN(ocr_bytes_be(head, 0, 4), head.size);
    for (size_t at = 8; at + 4 <= end; at += 4)
        for (size_t i = 0; i < OCR_COUNT(brands); i++)
            if (memcmp(head.data + at, brands[i], 4) == 0)
                return true;
    return false;
}

/* Web servers leave stray lines before the header. An archive or a text that merely holds a PDF's
 * header somewhere does not count. */
static bool is_pdf(ocr_bytes head)
{
    const uint8_t *found = memmem(head.data, head.size, "%PDF-", 5);
    if (!found || !ocr_is_digit(ocr_bytes_be(head, (size_t)(found - head.data) + 5, 1)))
        return false;
    size_t before = (size_t)(found - head.data);
    return before <= 3 || (found[-1] == '\n' && !memchr(head.data, 0, before));
}

static const ocr_input_format formats[] = {
    [OCR_KIND_PNG] = {is_png, .draw = ocr_decode_png},
    [OCR_KIND_JPEG] = {is_jpeg, .draw = ocr_decode_jpeg},
    [OCR_KIND_TIFF] = {is_tiff, .list_pages = ocr_list_tiff_pages,
                       .draw_page = ocr_decode_tiff_page},
    [OCR_KIND_WEBP] = {is_webp, .draw = ocr_decode_webp},
    [OCR_KIND_BMP] = {is_bmp, .draw = ocr_decode_bmp},
    [OCR_KIND_GIF] = {is_gif, .draw = ocr_decode_gif},
    [OCR_KIND_PNM] = {is_pnm, .draw = ocr_decode_pnm},
    [OCR_KIND_HEIF] = {is_heif, .draw = ocr_decode_heif},
    [OCR_KIND_JPEG2000] = {is_jpeg2000, .draw = ocr_decode_jpeg2000},
    [OCR_KIND_JPEGXL] = {is_jpegxl, .draw = ocr_decode_jpegxl},
    [OCR_KIND_PDF] = {.matches = is_pdf}, /* it has text as well as pixels: see document.c */
};

ocr_kind ocr_recognise(ocr_bytes head)
{
    for (size_t kind = OCR_KIND_NONE + 1; kind < OCR_COUNT(formats); kind++)
        if (formats[kind].matches(head))
            return (ocr_kind)kind;
    return OCR_KIND_NONE;
}

const ocr_input_format *ocr_input_format_of(ocr_kind kind)
{
    return &formats[kind];
}
