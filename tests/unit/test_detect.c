/* Tiles, lines from drawn maps, and the suppression of duplicates. No network runs. */
#include "check.h"
#include "detect/bands.h"
#include "detect/overlap.h"
#include "detect/tiles.h"

#include <stdlib.h>
#include <string.h>

static bool holds(ocr_box box, int x, int y)
{
    return x >= box.left && x < box.right && y >= box.top && y < box.bottom;
}

static void tiles_keep_each_mark_once(uint64_t *seed, int fixed_width, int fixed_height)
{
    enum { MARKS = 30 };
    int width = (int)check_random(seed, 4, 2500), height = (int)check_random(seed, 4, 2500);
    ocr_image image = {calloc((size_t)width, (size_t)height), width, height, 1, 0, 0};
    detect_tile *tiles;
    size_t count;
    if (!image.pixels || !detect_tiles_plan(&image, fixed_width, fixed_height, &tiles, &count))
        abort();
    CHECK(count == 0, "%zu tiles on a blank image", count);
    free(tiles);
    int marks[MARKS];
    for (int i = 0; i < MARKS; i++) {
        marks[i] = (int)check_random(seed, 0, (float)height) * width +
                   (int)check_random(seed, 0, (float)width - 2);
        image.pixels[marks[i]] = 200;
    }
    if (!detect_tiles_plan(&image, fixed_width, fixed_height, &tiles, &count))
        abort();
    for (int i = 0; i < MARKS; i++) {
        int kept = 0, x = marks[i] % width, y = marks[i] / width;
        for (size_t t = 0; t < count; t++)
            kept += holds(tiles[t].kept, x, y) && holds(tiles[t].seen, x, y);
        CHECK(kept == 1, "%d tiles keep (%d, %d) of %d x %d", kept, x, y, width, height);
    }
    for (size_t t = 0; t < count; t++) {
        ocr_box seen = tiles[t].seen;
        int across = seen.right - seen.left, down = seen.bottom - seen.top;
        CHECK(fixed_width ? across == fixed_width && down == fixed_height
                          : across % 32 == 0 && down % 32 == 0,
              "a tile of %d x %d", across, down);
    }
    free(tiles);
    free(image.pixels);
}

enum { SIDE = 300, HEIGHT = 14, LENGTH = 200 };

static float sag(float along, float depth)
{
    return depth * (2 * along / LENGTH) * (2 * along / LENGTH);
}

static void a_band_gives_its_line(float angle, float depth)
{
    static float probability[SIDE * SIDE];
    static detect_shape shapes[SIDE * SIDE];
    ocr_point axis = {cosf(angle), sinf(angle)}, centre = {150, 150};
    detect_shape shape = {
        (int8_t)lrintf(DETECT_UNIT * logf(HEIGHT / 8.0f)),
        {(int8_t)(DETECT_UNIT * axis.x), (int8_t)(DETECT_UNIT * axis.y)},
        {(int8_t)(DETECT_UNIT * cosf(2 * angle)), (int8_t)(DETECT_UNIT * sinf(2 * angle))}};
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            ocr_point p = ocr_minus((ocr_point){(float)x + 0.5f, (float)y + 0.5f}, centre);
            float along = ocr_dot(p, axis), drop = ocr_dot(p, ocr_across(axis)) - sag(along, depth);
            probability[y * SIDE + x] =
                (float)(2 * fabsf(along) < LENGTH && fabsf(drop) < 0.23f * HEIGHT);
            shapes[y * SIDE + x] = shape;
        }
    }
    model_detector detector = {.threshold = 0.5f, .box_threshold = 0.5f};
    ocr_strips lines = {0};
    if (!detect_bands_lines(&detector, &(detect_maps){probability, shapes, SIDE, SIDE, 2}, &lines))
        abort();
    CHECK(lines.count == 1, "%zu lines at angle %g", lines.count, angle);
    for (const ocr_strip *s = lines.items; s < lines.items + lines.count; s++) {
        CHECK(fabsf(s->length - LENGTH) < 3, "length %g", s->length);
        CHECK(fabsf(ocr_strip_height(s) - HEIGHT) < 0.3f, "height %g", ocr_strip_height(s));
        CHECK(s->forward * ocr_dot(s->direction, axis) > 0.9f, "forward %g", s->forward);
        for (int i = 0; i <= 10; i++) {
            ocr_point p = ocr_minus(ocr_strip_section(s, s->length * (float)i / 10).middle, centre);
            float off = ocr_dot(p, ocr_across(axis)) - sag(ocr_dot(p, axis), depth);
            CHECK(fabsf(off) < 0.1f * HEIGHT, "%g off the middle at angle %g", off, angle);
        }
    }
    ocr_strips_clear(&lines);
}

static void only_overlapping_strips_are_suppressed(float angle)
{
    ocr_point axis = {cosf(angle), sinf(angle)}, centre = {500, 500};
    ocr_strip items[] = {
        ocr_strip_straight(centre, axis, 400, 20),
        ocr_strip_straight(ocr_step(centre, axis, 3), axis, 396, 21),              /* its twin */
        ocr_strip_straight(ocr_step(centre, axis, 100), axis, 80, 20),             /* a part */
        ocr_strip_straight(ocr_step(centre, ocr_across(axis), 21), axis, 400, 20), /* the next */
    };
    ocr_strips strips = {items, 4, 4};
    const float ranks[] = {3, 4, 2, 1};
    bool kept[4];
    CHECK(detect_suppress(&strips, ranks, NULL, DETECT_OF_UNION, 0.7f, kept) &&
              memcmp(kept, (bool[]){false, true, true, true}, sizeof kept) == 0,
          "twins at angle %g", angle);
    CHECK(detect_suppress(&strips, ranks, NULL, DETECT_OF_SMALLER, 0.5f, kept) &&
              memcmp(kept, (bool[]){false, true, false, true}, sizeof kept) == 0,
          "parts at angle %g", angle);
}

int main(void)
{
    uint64_t seed = 1;
    for (int i = 0; i < 10; i++) {
        tiles_keep_each_mark_once(&seed, i % 2 * 600, i % 2 * 800);
        a_band_gives_its_line(check_random(&seed, -3.2f, 3.2f), check_random(&seed, -12, 12));
        only_overlapping_strips_are_suppressed(check_random(&seed, -3.2f, 3.2f));
    }
    return check_report("detect");
}
