#include "image/colour.h"

#include "base/util.h"

size_t ocr_colours_along(const ocr_image *image, const ocr_strip *strip, ocr_colour *colours,
                         size_t room)
{
    enum { ROWS = 6, COLUMNS_FOR_EACH_HEIGHT = 6 };
    int columns = (int)(COLUMNS_FOR_EACH_HEIGHT * ocr_strip_aspect(strip));
    columns = OCR_MIN(columns, (int)room / ROWS);
    size_t count = 0;
    for (int i = 0; i < columns; i++) {
        ocr_section cut = ocr_strip_section(strip, strip->length * (float)i / (float)columns);
        for (int j = 0; j < ROWS; j++) {
            ocr_point p =
                ocr_step(cut.middle, cut.down, ((float)j + (float)(i % 4) / 4) / ROWS - 0.5f);
            if (ocr_image_has(image, p))
                colours[count++] = ocr_colour_at(image, (int)p.x, (int)p.y);
        }
    }
    return count;
}

ocr_colour ocr_colour_median(const ocr_colour *colours, size_t count)
{
    ocr_colour median;
    for (int c = 0; c < 3; c++) {
        uint32_t counts[256] = {0};
        for (size_t i = 0; i < count; i++)
            counts[colours[i].value[c]]++;
        int level = 255;
        for (size_t brighter = counts[level]; 2 * brighter < count; brighter += counts[level])
            level--;
        median.value[c] = (uint8_t)level;
    }
    return median;
}

int ocr_ground_along(const ocr_image *image, const ocr_strip *strip)
{
    ocr_colour colours[48];
    size_t count = ocr_colours_along(image, strip, colours, OCR_COUNT(colours));
    return ocr_grey_of(ocr_colour_median(colours, count).value, 3);
}

ocr_colour ocr_colour_around(const ocr_image *image)
{
    enum { STEPS = 64 };
    ocr_colour edge[4 * STEPS], *next = edge;
    for (int64_t i = 0; i < STEPS; i++) {
        int x = (int)(i * image->width / STEPS), y = (int)(i * image->height / STEPS);
        *next++ = ocr_colour_at(image, x, 0);
        *next++ = ocr_colour_at(image, x, image->height - 1);
        *next++ = ocr_colour_at(image, 0, y);
        *next++ = ocr_colour_at(image, image->width - 1, y);
    }
    return ocr_colour_median(edge, (size_t)(next - edge));
}

void ocr_colour_contrast(const ocr_colour *pairs, size_t count, float weights[3])
{
    double products[3][3] = {{0}}, n = (double)count + 1e-9;
    for (const ocr_colour *pair = pairs; pair < pairs + 2 * count; pair += 2)
        for (int a = 0; a < 3; a++)
            for (int b = 0; b < 3; b++)
                products[a][b] +=
                    (pair[0].value[a] - pair[1].value[a]) * (pair[0].value[b] - pair[1].value[b]);
    /* Power iteration from brightness, which cameras and codecs keep sharpest. */
    double axis[3] = {0.299, 0.587, 0.114};
    for (int round = 0; round < 6; round++) {
        double next[3];
        for (int a = 0; a < 3; a++) {
            next[a] = axis[a];
            for (int b = 0; b < 3; b++)
                next[a] += products[a][b] / n * axis[b];
        }
        double size = fabs(next[0]) + fabs(next[1]) + fabs(next[2]);
        for (int a = 0; a < 3; a++)
            axis[a] = next[a] / size;
    }
    for (int a = 0; a < 3; a++)
        weights[a] = (float)axis[a];
}
