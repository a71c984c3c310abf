/* Painted probability maps, and the lines that are found in them. */
#include "base/util.h"
#include "check.h"
#include "detect/probability.h"
#include "model/description.h"

#include <stdlib.h>

enum { WIDTH = 400, HEIGHT = 300 };

static void paint(float *map, detect_rect rect, float value)
{
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            ocr_point from = ocr_minus((ocr_point){x + 0.5f, y + 0.5f}, rect.centre);
            if (2 * fabsf(ocr_dot(from, rect.direction)) < rect.length &&
                2 * fabsf(ocr_dot(from, ocr_across(rect.direction))) < rect.height)
                map[y * WIDTH + x] = value;
        }
    }
}

/* Paints the marks, each with its score, and returns how many lines are found. */
static size_t find(model_map kind, const detect_found *marks, size_t count, detect_found **lines)
{
    float *map = calloc((size_t)WIDTH * HEIGHT, sizeof *map);
    if (!map)
        abort();
    for (size_t i = 0; i < count; i++)
        paint(map, marks[i].rect, marks[i].score);
    model_detector detector = model_default_detector(kind);
    if (!detect_probability_lines(&detector, &(detect_plane){map, WIDTH, HEIGHT, WIDTH}, lines,
                                  &count))
        abort();
    free(map);
    return count;
}

static bool is_near(detect_rect got, detect_rect want, float slack)
{
    return ocr_distance(got.centre, want.centre) <= slack &&
           ocr_dot(got.direction, want.direction) > 0.999f &&
           fabsf(got.length - want.length) <= slack && fabsf(got.height - want.height) <= slack;
}

static void test_regions(void)
{
    const detect_found marks[] = {{{{200, 50}, {1, 0}, 90, 10}, 0.75f},
                                  {{{200, 100}, {1, 0}, 90, 10}, 0.4f}, /* doubtful */
                                  {{{200, 150}, {1, 0}, 90, 2}, 1}};    /* a rule */
    detect_found *lines;
    size_t count = find(MODEL_REGIONS, marks, OCR_COUNT(marks), &lines);
    /* Each side moves out by 1.6 * 900 / 200. */
    CHECK(count == 1 &&
              is_near(lines[0].rect, (detect_rect){{200, 50}, {1, 0}, 104.4f, 24.4f}, .01f),
          "%zu lines", count);
    CHECK(count == 1 && lines[0].score == 0.75f, "score");
    free(lines);
    CHECK(find(MODEL_REGIONS, NULL, 0, &lines) == 0, "an empty map");
    free(lines);
}

/* Two rows in two columns, each a long word, a short one and a long one, at any slope. */
static void test_words(uint64_t seed)
{
    float angle = check_random(&seed, -0.5f, 0.5f);
    ocr_point along = {cosf(angle), sinf(angle)}, centres[4];
    detect_found marks[12], *lines;
    for (int i = 0; i < 4; i++) {
        centres[i] = ocr_step(ocr_step((ocr_point){200, 150}, along, i & 1 ? 100 : -100),
                              ocr_across(along), i & 2 ? 10 : -10);
        for (int j = 0; j < 3; j++)
            marks[3 * i + j] = (detect_found){
                {ocr_step(centres[i], along, 48 * (j - 1)), along, j == 1 ? 16 : 56, 12}, 1};
    }
    size_t count = find(MODEL_WORDS, marks, OCR_COUNT(marks), &lines), matched = 0;
    for (size_t i = 0; i < 4 * count; i++)
        matched += is_near(lines[i / 4].rect, (detect_rect){centres[i % 4], along, 159, 20}, 4);
    CHECK(count == 4 && matched == 4, "angle %g: %zu lines, %zu right", angle, count, matched);
    free(lines);
}

int main(void)
{
    test_regions();
    for (uint64_t seed = 1; seed <= 20; seed++)
        test_words(seed * 0x9E3779B97F4A7C15U);
    return check_report("probability");
}
