/* Homographies, warped views, the slant of stems, vanishing points and what a view loses. */
#include "check.h"
#include "detect/slant.h"
#include "image/colour.h"
#include "image/warp.h"
#include "pipeline/pencil.h"
#include "pipeline/salvage.h"

#include <stdlib.h>
#include <string.h>

enum { WIDTH = 240, HEIGHT = 120 };

static ocr_homography random_view(uint64_t *seed, float step)
{
    ocr_point right = {step, step * check_random(seed, -0.4f, 0.4f)};
    ocr_point down = {step * check_random(seed, -0.4f, 0.4f), step};
    ocr_homography view = ocr_affine(right, down, (ocr_point){40, 35});
    view.m[2][0] = check_random(seed, -0.003f, 0.003f);
    view.m[2][1] = check_random(seed, -0.003f, 0.003f);
    return view;
}

static void test_chain_and_inverse(uint64_t *seed)
{
    ocr_homography a = random_view(seed, 0.7f), b = random_view(seed, 1.3f);
    ocr_homography both = ocr_map_chain(a, b), back = ocr_map_inverse(&both);
    ocr_point p = {check_random(seed, 0, 50), check_random(seed, 0, 50)};
    ocr_point there = ocr_map_point(&b, ocr_map_point(&a, p));
    CHECK(ocr_distance(ocr_map_point(&both, p), there) < 0.01f, "chained from %g %g", p.x, p.y);
    CHECK(ocr_distance(ocr_map_point(&back, there), p) < 0.01f, "back to %g %g", p.x, p.y);
}

/* Red is each pixel's x and green its y, so a view shows where it was sampled. */
static void test_warp(uint64_t *seed, float step)
{
    static uint8_t pixels[HEIGHT][WIDTH][3];
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            pixels[y][x][0] = (uint8_t)x, pixels[y][x][1] = (uint8_t)y, pixels[y][x][2] = 77;
    ocr_image image = {**pixels, WIDTH, HEIGHT, 3, 0, 0}, view = {.width = 40, .height = 40};
    ocr_homography map = random_view(seed, step);
    if (!ocr_warp(&view, &image, &map, NULL))
        abort();
    float worst = 0;
    bool blue = true;
    for (int y = 2; y < view.height - 2; y++)
        for (int x = 2; x < view.width - 2; x++) {
            const uint8_t *seen = ocr_pixel(&view, x, y);
            ocr_point p = ocr_map_point(&map, (ocr_point){(float)x + 0.5f, (float)y + 0.5f});
            if (rect_holds(rect_grow((ocr_rect){0, 0, WIDTH, HEIGHT}, -2 * step), p))
                worst = fmaxf(worst, ocr_distance(p, (ocr_point){seen[0] + 0.5f, seen[1] + 0.5f}));
            blue &= seen[2] == 77;
        }
    CHECK(worst < 1.5f, "off by %g at a step of %g", worst, step);
    CHECK(blue, "the ground does not go on outside the image");
    free(view.pixels);
}

static void test_slant(float angle, float slant)
{
    static uint8_t pixels[HEIGHT][WIDTH];
    ocr_point centre = {WIDTH / 2.0f, HEIGHT / 2.0f}, along = {cosf(angle), sinf(angle)};
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            ocr_point p = ocr_minus((ocr_point){(float)x + 0.5f, (float)y + 0.5f}, centre);
            float stem = ocr_dot(p, along) - slant * ocr_dot(p, ocr_across(along));
            pixels[y][x] = (uint8_t)(128 + 100 * sinf(stem / 2 + sinf(stem / 7)));
        }
    ocr_strip strip = ocr_strip_straight(centre, along, 150, 30);
    CHECK(detect_slant(&(ocr_image){*pixels, WIDTH, HEIGHT, 1, 0, 0}, &strip) &&
              fabsf(strip.slant - slant) < 0.02f,
          "%g for %g", strip.slant, slant);
    /* An upright strip in the view that undoes the slant is the same one again. */
    ocr_homography view = ocr_strip_view(&strip, 2, 100, 40);
    ocr_strip seen = ocr_strip_straight((ocr_point){50, 20}, (ocr_point){1, 0}, 75, 15);
    ocr_strip back = ocr_strip_mapped(&seen, &view);
    CHECK(ocr_distance(back.origin, strip.origin) + fabsf(back.slant - strip.slant) +
                  fabsf(back.length - 150) + fabsf(ocr_strip_height(&back) - 30) <
              0.05f,
          "a slant of %g comes back as %g", strip.slant, back.slant);
}

static void test_pencil(uint64_t *seed)
{
    enum { COUNT = 40 };
    const pencil truth = {check_random(seed, -0.3f, 0.3f), check_random(seed, -0.4f, 0.4f)};
    pencil_ray rays[COUNT];
    ocr_point ends[2][COUNT];
    for (int i = 0; i < COUNT; i++) {
        float crossing = check_random(seed, -0.7f, 0.7f), y = check_random(seed, -0.7f, 0.7f);
        float italic = i % 5 == 0 ? -0.3f : 0, noise = check_random(seed, -0.04f, 0.04f);
        rays[i] =
            (pencil_ray){crossing, truth.tilt - truth.convergence * crossing + italic + noise, 1};
        for (int side = 0; side < 2; side++) {
            float margin = i % 4 == 0 ? crossing : (float)side - 0.5f;
            ends[side][i] = (ocr_point){margin + y * (truth.tilt - truth.convergence * margin), y};
        }
    }
    pencil p;
    float agreeing = pencil_fit(rays, COUNT, 0.06f, &p);
    CHECK(fabsf(agreeing - 0.8f) < 0.03f && fabsf(p.tilt - truth.tilt) < 0.03f &&
              fabsf(p.convergence - truth.convergence) < 0.06f,
          "%g agree with %g %g", agreeing, p.tilt, p.convergence);
    pencil_align(&(pencil_marks){*ends, 2, COUNT, 0.005f}, 0.06f, &p);
    CHECK(fabsf(p.tilt - truth.tilt) < 0.004f && fabsf(p.convergence - truth.convergence) < 0.008f,
          "%g %g for %g %g", p.tilt, p.convergence, truth.tilt, truth.convergence);
}

static ocr_quad row_at(float top)
{
    return rect_corners((ocr_rect){10, top, 90, top + 20});
}

/* Of one word to a line. */
static ocr_page page_of(const char *text, const float *tops, size_t count)
{
    ocr_page page = {.lines = calloc(count, sizeof *page.lines), .line_count = count};
    for (size_t i = 0; i < count; i++) {
        ocr_word *word = malloc(sizeof *word);
        if (!word || !page.lines)
            abort();
        *word = (ocr_word){.text = strdup(text), .confidence = 1, .quad = row_at(tops[i])};
        page.lines[i] =
            (ocr_line){.text = strdup(text), .quad = word->quad, .words = word, .word_count = 1};
    }
    return page;
}

static void test_salvage(void)
{
    ocr_page first = page_of("first", (float[]){40, 70}, 2);
    ocr_page page = page_of("second", (float[]){-8, 43, 100}, 3);
    const float unread[] = {-8 /* cut by the edge */, 100 /* now read */, 130};
    for (size_t i = 0; i < OCR_COUNT(unread); i++)
        CHECK(ocr_page_add_unread(&first, "Zzzz", row_at(unread[i])), "no memory");
    CHECK(pipeline_salvage(&first, 200, &page) && page.line_count == 4 &&
              strcmp(page.lines[3].words->text, "first") == 0 && page.lines[3].quad.p->y == 70,
          "%zu lines", page.line_count);
    CHECK(page.unread_count == 2 && page.unread[0].quad.p->y == -8 &&
              page.unread[1].quad.p->y == 130,
          "%zu unread", page.unread_count);
    ocr_page_clear(&first);
    ocr_page_clear(&page);
}

int main(void)
{
    uint64_t seed = 1;
    for (int i = 0; i < 20; i++) {
        test_chain_and_inverse(&seed);
        test_warp(&seed, 0.3f + 0.2f * (float)i);
        test_slant(check_random(&seed, -0.3f, 0.3f), 0.11f * (float)(i - 10));
        test_pencil(&seed);
    }
    test_salvage();
    return check_report("perspective");
}
