#include "image/orient.h"

#include "base/util.h"
#include "image/pixels.h"

#include <stdlib.h>
#include <string.h>

/* Where the stored pixel for the shown (x, y) is: origin + x * per_x + y * per_y. */
typedef struct {
    ptrdiff_t origin, per_x, per_y;
} mapping;

static mapping mapping_for(const ocr_image *stored, int orientation)
{
    ptrdiff_t column = stored->channels, row = column * stored->width, origin = 0;
    if (orientation == 2 || orientation == 3 || orientation >= 7) {
        origin += column * (stored->width - 1);
        column = -column;
    }
    if (orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7) {
        origin += row * (stored->height - 1);
        row = -row;
    }
    return orientation < 5 ? (mapping){origin, column, row} : (mapping){origin, row, column};
}

/* In tiles, so that walking down the stored columns stays inside the cache. */
static inline void gather(const ocr_image *shown, const uint8_t *stored, mapping map,
                          ptrdiff_t channels)
{
    enum { TILE = 64 };
    ptrdiff_t width = shown->width, height = shown->height;
    uint8_t *pixels = shown->pixels;
    for (ptrdiff_t top = 0; top < height; top += TILE)
        for (ptrdiff_t left = 0; left < width; left += TILE)
            for (ptrdiff_t y = top; y < OCR_MIN(top + TILE, height); y++)
                for (ptrdiff_t x = left; x < OCR_MIN(left + TILE, width); x++)
                    memcpy(pixels + (y * width + x) * channels,
                           stored + (map.origin + x * map.per_x + y * map.per_y), (size_t)channels);
}

ocr_status ocr_orient(ocr_image *image, int orientation, ocr_error *err)
{
    if (orientation == 1)
        return OCR_OK;
    ocr_image shown = *image;
    if (orientation >= 5) {
        shown.width = image->height;
        shown.height = image->width;
        shown.dpi_x = image->dpi_y;
        shown.dpi_y = image->dpi_x;
    }
    shown.pixels =
        ocr_allocate_pixels((size_t)shown.width * (size_t)shown.height * (size_t)shown.channels);
    if (!shown.pixels)
        return ocr_no_memory(err);
    if (shown.channels == 1)
        gather(&shown, image->pixels, mapping_for(image, orientation), 1);
    else
        gather(&shown, image->pixels, mapping_for(image, orientation), 3);
    free(image->pixels);
    *image = shown;
    return OCR_OK;
}
