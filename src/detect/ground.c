#include "detect/ground.h"

#include "base/util.h"
#include "image/colour.h"

#include <stdlib.h>

enum { COLUMNS = 12, ROWS = 6, FRAME = 2 * COLUMNS + 2 * ROWS };
/* In heights. The frame runs between the lines of a paragraph, and within a table's cell. */
static const float FRAME_REACH = 0.56f, FRAME_END = 0.3f, INK_REACH = 0.35f;
/* In grey levels: what a good JPEG leaves on a plain ground, and black on white. */
static const float MAX_GRAIN = 2, MIN_SOLID = 250;
static const float MIN_PLAIN = 0.55f; /* of a line's box; ink and its blur take up to 0.4 */
/* In pixels. Higher type in black and white alone comes from a scanner, not from a bitmap font. */
static const float MAX_BITMAP_HEIGHT = 22;

/* The edge of the image goes on beyond it. */
static ocr_colour colour_in(const ocr_image *image, ocr_section cut, float down)
{
    ocr_point p = ocr_step(cut.middle, cut.down, down);
    return ocr_colour_at(image, (int)OCR_CLAMP(p.x, 0, (float)image->width - 1),
                         (int)OCR_CLAMP(p.y, 0, (float)image->height - 1));
}

static float distance(ocr_colour a, ocr_colour b)
{
    int most = 0;
    for (int c = 0; c < 3; c++)
        most = OCR_MAX(most, abs(a.value[c] - b.value[c]));
    return (float)most;
}

/* The middle of part `index` of `count`, from -1 to 1. */
static float spread(int index, int count)
{
    return (float)(2 * index + 1) / (float)count - 1;
}

detect_ground detect_ground_of(const ocr_image *image, const ocr_strip *strip)
{
    float end = FRAME_END * ocr_strip_height(strip), half = strip->length / 2;
    ocr_colour frame[FRAME], *next = frame;
    for (int i = 0; i < COLUMNS; i++) {
        ocr_section cut = ocr_strip_section(strip, half + (half + end) * spread(i, COLUMNS));
        *next++ = colour_in(image, cut, -FRAME_REACH);
        *next++ = colour_in(image, cut, FRAME_REACH);
    }
    for (int side = -1; side <= 1; side += 2) {
        ocr_section cut = ocr_strip_section(strip, half + (half + end) * (float)side);
        for (int i = 0; i < ROWS; i++)
            *next++ = colour_in(image, cut, FRAME_REACH * spread(i, ROWS));
    }
    ocr_colour usual = ocr_colour_median(frame, FRAME);
    detect_ground ground = {0};
    for (int i = 0; i < FRAME; i++)
        ground.variation += distance(frame[i], usual) / FRAME;
    int counts[256] = {0};
    /* Each column's rows lie a little lower than the last's, so that no dash falls between them. */
    for (int i = 0; i < 2 * COLUMNS; i++) {
        ocr_section cut = ocr_strip_section(strip, half + half * spread(i, 2 * COLUMNS));
        for (int j = 0; j < ROWS; j++) {
            ocr_colour ink = colour_in(image, cut, INK_REACH * spread(4 * j + i % 4, 4 * ROWS));
            ground.contrast = fmaxf(ground.contrast, distance(ink, usual));
            counts[(int)distance(ink, usual)]++;
        }
    }
    int level = 255;
    for (int stronger = counts[level]; 8 * stronger < 2 * COLUMNS * ROWS; stronger += counts[level])
        level--;
    ground.usual_ink = (float)level;
    return ground;
}

bool detect_is_crisp(const ocr_image *image, const ocr_strip *strip)
{
    enum { ALONG = 48, SAMPLES = ALONG * ROWS };
    ocr_colour colours[SAMPLES];
    for (int i = 0; i < ALONG; i++) {
        ocr_section cut = ocr_strip_section(strip, strip->length * ((float)i + 0.5f) / ALONG);
        for (int j = 0; j < ROWS; j++)
            colours[i * ROWS + j] = colour_in(image, cut, FRAME_REACH * spread(j, ROWS));
    }
    ocr_colour usual = ocr_colour_median(colours, SAMPLES);
    float plain = 0, smoothed = 0;
    for (int i = 0; i < SAMPLES; i++) {
        float away = distance(colours[i], usual);
        plain += away <= MAX_GRAIN;
        smoothed += away > MAX_GRAIN && away < MIN_SOLID;
    }
    return plain >= MIN_PLAIN * SAMPLES &&
           (smoothed > 0 || ocr_strip_height(strip) < MAX_BITMAP_HEIGHT);
}
