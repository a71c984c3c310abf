#include "input/exif.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    ocr_decoded decoded = {0};
    ocr_exif_read((ocr_bytes){data, size}, &decoded);
    if (decoded.orientation < 0 || decoded.orientation > 8 || !(decoded.image.dpi_x >= 0) ||
        !(decoded.image.dpi_y >= 0))
        abort();
    return 0;
}
