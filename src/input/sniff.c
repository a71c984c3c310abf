#include "input/sniff.h"

#include "base/util.h"
#include "input/decoders.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#define STARTS(literal) OCR_BYTES_MATCH(head, 0, literal)

static const char *advice_for(ocr_bytes head)
{
#define CONVERT(name, tool) name " is not supported; convert it to PNG, for example with " tool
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
           "JPEG 2000, JPEG XL, PDF)";
#undef CONVERT
}

ocr_kind ocr_sniff(ocr_bytes head, ocr_error *err)
{
    if (head.size == 0) {
        ocr_set_error(err, OCR_ERR_CORRUPT, "the file is empty");
        return OCR_KIND_NONE;
    }
    head.size = OCR_MIN(head.size, OCR_SNIFF_SIZE);
    ocr_kind kind = ocr_recognise(head);
    if (kind == OCR_KIND_NONE)
        ocr_set_error(err, OCR_ERR_UNSUPPORTED, "%s", advice_for(head));
    return kind;
}

bool ocr_file_is_image(const char *path)
{
    int fd = (int)TEMP_FAILURE_RETRY(open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    if (fd < 0)
        return false;
    uint8_t head[OCR_SNIFF_SIZE];
    ssize_t size = TEMP_FAILURE_RETRY(pread(fd, head, sizeof head, 0));
    close(fd);
    return size > 0 && ocr_recognise((ocr_bytes){head, (size_t)size}) != OCR_KIND_NONE;
}

bool ocr_has_image_suffix(const char *path)
{
    static const char suffixes[][5] = {"png", "jpg",  "jpeg", "jpe",  "jfif", "tif", "tiff", "webp",
                                       "bmp", "gif",  "pbm",  "pgm",  "ppm",  "pnm", "heic", "heif",
                                       "hif", "avif", "pdf",  "jp2",  "j2k",  "jpx", "jxl",  "djvu",
                                       "psd", "tga",  "pcx",  "apng", "pam",  "j2c", "jpf"};
    const char *dot = strrchr(path, '.');
    char suffix[sizeof suffixes[0]] = "";
    if (!dot || strlen(++dot) >= sizeof suffix)
        return false;
    for (size_t i = 0; dot[i]; i++) /* strcasecmp would tell I from i in a Turkish locale */
        suffix[i] = (char)(dot[i] >= 'A' && dot[i] <= 'Z' ? dot[i] - 'A' + 'a' : dot[i]);
    for (size_t i = 0; i < OCR_COUNT(suffixes); i++)
        if (strcmp(suffix, suffixes[i]) == 0)
            return true;
    return false;
}
