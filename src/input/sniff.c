#include "input/sniff.h"

#include "base/util.h"

#include <ctype.h>
#include <fcntl.h>
#include <strings.h>
#include <unistd.h>

#define STARTS(literal) OCR_BYTES_MATCH(head, 0, literal)

/* "BM" alone also starts ordinary text, so the size of the header must fit too. */
static bool is_bmp(ocr_bytes head)
{
    uint32_t header = ocr_bytes_le(head, 14, 4);
    return STARTS("BM") && header >= 12 && header <= 124;
}

static bool is_pnm(ocr_bytes head)
{
    if (head.size < 4 || head.data[0] != 'P' || head.data[1] < '1' || head.data[1] > '6' ||
        !isspace(head.data[2]))
        return false;
    size_t at = 3;
    while (at < head.size && (isspace(head.data[at]) || isdigit(head.data[at])))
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
    if (!found || !isdigit((int)ocr_bytes_be(head, (size_t)(found - head.data) + 5, 1)))
        return false;
    size_t before = (size_t)(found - head.data);
    return before <= 3 || (found[-1] == '\n' && !memchr(head.data, 0, before));
}

static ocr_kind readable_kind(ocr_bytes head)
{
    if (STARTS("\x89PNG"))
        return OCR_KIND_PNG;
    if (STARTS("\xff\xd8\xff"))
        return OCR_KIND_JPEG;
    if (STARTS("II*\0") || STARTS("MM\0*") || STARTS("II+\0") || STARTS("MM\0+"))
        return OCR_KIND_TIFF;
    if (STARTS("RIFF") && OCR_BYTES_MATCH(head, 8, "WEBP"))
        return OCR_KIND_WEBP;
    if (STARTS("GIF87a") || STARTS("GIF89a"))
        return OCR_KIND_GIF;
    if (is_bmp(head))
        return OCR_KIND_BMP;
    if (is_pnm(head))
        return OCR_KIND_PNM;
    if (is_heif(head))
        return OCR_KIND_HEIF;
    return is_pdf(head) ? OCR_KIND_PDF : OCR_KIND_NONE;
}

static const char *advice_for(ocr_bytes head)
{
#define CONVERT(name, tool) name " is not supported; convert it to PNG, for example with " tool
    if (STARTS("\0\0\0\x0cjP  ") || STARTS("\xff\x4f\xff\x51"))
        return CONVERT("JPEG 2000", "opj_decompress");
    if (STARTS("\0\0\0\x0cJXL ") || STARTS("\xff\x0a"))
        return CONVERT("JPEG XL", "djxl");
    if (STARTS("8BPS"))
        return CONVERT("Photoshop's format", "ImageMagick");
    if (STARTS("gimp xcf"))
        return CONVERT("GIMP's format", "ImageMagick");
    if (STARTS("\0\0\1\0"))
        return CONVERT("ICO", "ImageMagick");
    if (STARTS("P7\n"))
        return CONVERT("PAM", "pamtopng");
    if (STARTS("AT&TFORM"))
        return "DjVu is not supported; convert it with ddjvu -format=tiff";
    if (STARTS("%!PS") || STARTS("\xc5\xd0\xd3\xc6"))
        return "PostScript is not supported; convert it with ps2pdf";
    if (STARTS("PK\3\4"))
        return "a ZIP archive or office document, not an image; unpack it or export it as PDF";
    if (STARTS("\x1f\x8b"))
        return "compressed with gzip; unpack it, or pipe it through zcat";
    if (STARTS("version https://git-lfs"))
        return "a Git LFS pointer, not the image itself; run git lfs pull";
    if (OCR_BYTES_MATCH(head, 4, "ftyp"))
        return "a video or camera raw file; export a picture from it as PNG or JPEG";
    if (memmem(head.data, head.size, "<html", 5))
        return "a web page, not an image";
    if (memmem(head.data, head.size, "<svg", 4))
        return CONVERT("SVG", "rsvg-convert");
    return "not an image in a supported format (PNG, JPEG, TIFF, WebP, BMP, GIF, PNM, HEIC, AVIF, "
           "PDF)";
#undef CONVERT
}

ocr_kind ocr_sniff(ocr_bytes head, ocr_error *err)
{
    if (head.size == 0) {
        ocr_set_error(err, OCR_ERR_CORRUPT, "the file is empty");
        return OCR_KIND_NONE;
    }
    head.size = OCR_MIN(head.size, OCR_SNIFF_SIZE);
    ocr_kind kind = readable_kind(head);
    if (kind == OCR_KIND_NONE)
        ocr_set_error(err, OCR_ERR_UNSUPPORTED, "%s", advice_for(head));
    return kind;
}

bool ocr_file_is_image(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return false;
    uint8_t head[OCR_SNIFF_SIZE];
    ssize_t size = pread(fd, head, sizeof head, 0);
    close(fd);
    return size > 0 && readable_kind((ocr_bytes){head, (size_t)size}) != OCR_KIND_NONE;
}

bool ocr_has_image_suffix(const char *path)
{
    static const char suffixes[][5] = {"png", "jpg",  "jpeg", "jpe",  "jfif", "tif", "tiff", "webp",
                                       "bmp", "gif",  "pbm",  "pgm",  "ppm",  "pnm", "heic", "heif",
                                       "hif", "avif", "pdf",  "jp2",  "j2k",  "jpx", "jxl",  "djvu",
                                       "psd", "tga",  "pcx",  "apng", "pam"};
    const char *dot = strrchr(path, '.');
    for (size_t i = 0; dot && i < OCR_COUNT(suffixes); i++)
        if (strcasecmp(dot + 1, suffixes[i]) == 0)
            return true;
    return false;
}
