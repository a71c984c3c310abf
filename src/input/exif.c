#include "input/exif.h"

enum { ORIENTATION = 0x112, X_RESOLUTION = 0x11a, Y_RESOLUTION = 0x11b, RESOLUTION_UNIT = 0x128 };
enum { SHORT = 3, LONG = 4, RATIONAL = 5, ENTRY_SIZE = 12, INCH = 2, CENTIMETRE = 3 };

/* The one number in a directory entry; 0 if it holds anything else. */
static double entry_value(ocr_bytes exif, size_t entry, bool big)
{
    uint32_t type = ocr_bytes_number(exif, entry + 2, 2, big);
    if (type == SHORT || type == LONG)
        return ocr_bytes_number(exif, entry + 8, type == SHORT ? 2 : 4, big);
    size_t at = ocr_bytes_number(exif, entry + 8, 4, big);
    if (type != RATIONAL || !ocr_bytes_hold(exif, at, 8))
        return 0;
    double divisor = ocr_bytes_number(exif, at + 4, 4, big);
    return divisor > 0 ? ocr_bytes_number(exif, at, 4, big) / divisor : 0;
}

void ocr_exif_read(ocr_bytes exif, ocr_decoded *into)
{
    if (OCR_BYTES_MATCH(exif, 0, "Exif\0") && exif.size >= 6)
        exif = (ocr_bytes){exif.data + 6, exif.size - 6};
    bool big = OCR_BYTES_MATCH(exif, 0, "MM\0*");
    if (!big && !OCR_BYTES_MATCH(exif, 0, "II*\0"))
        return;
    size_t directory = ocr_bytes_number(exif, 4, 4, big);
    size_t count = ocr_bytes_number(exif, directory, 2, big);
    double x = 0, y = 0, scale = 1;
    for (size_t entry = directory + 2; count-- && ocr_bytes_hold(exif, entry, ENTRY_SIZE);
         entry += ENTRY_SIZE) {
        uint32_t tag = ocr_bytes_number(exif, entry, 2, big);
        double value = entry_value(exif, entry, big);
        if (tag == ORIENTATION && into->orientation == 0 && value >= 1 && value <= 8)
            into->orientation = (int)value;
        else if (tag == X_RESOLUTION)
            x = value;
        else if (tag == Y_RESOLUTION)
            y = value;
        else if (tag == RESOLUTION_UNIT && value != INCH)
            scale = value == CENTIMETRE ? 2.54 : 0;
    }
    if (into->image.dpi_x == 0) {
        into->image.dpi_x = (float)(x * scale);
        into->image.dpi_y = (float)(y * scale);
    }
}
