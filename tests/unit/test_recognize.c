/* Cropping, greedy CTC and words. No network runs. */
#include "base/util.h"
#include "check.h"
#include "recognize/ink.h"
#include "recognize/scripts.h"

#include <stdlib.h>
#include <string.h>

enum { CLASSES = 6, MAX_FRAMES = 32 };
static char *alphabet[CLASSES] = {"", " ", "a", "b", "中", "한"};
static const model_recognizer MODEL = {.pixels = {.channels = 1, .std = {1}},
                                       .height = 64,
                                       .margin = 1.25f,
                                       .stretch = 1,
                                       .alphabet = alphabet,
                                       .classes = CLASSES};

/* Each digit is a frame's best class, at 0.7; "b" comes second, at 0.2. */
static size_t decode(const char *frames, model_scores kind, const bool *allowed,
                     recognize_glyph *glyphs)
{
    float values[MAX_FRAMES * CLASSES];
    for (size_t i = 0; i < strlen(frames) * CLASSES; i++) {
        size_t best = (size_t)(frames[i / CLASSES] - '0'), class = i % CLASSES;
        float probability = class == best ? 0.7f : class == (best == 3 ? 2U : 3U) ? 0.2f : 0.025f;
        values[i] = kind == MODEL_SOFTMAX ? probability
                                          : logf(probability) + (kind == MODEL_LOGITS ? 9 : 0);
    }
    recognize_frame kept[MAX_FRAMES];
    recognize_summarize(&(recognize_scores){values, strlen(frames), CLASSES, kind, allowed}, kept);
    return recognize_decode(kept, strlen(frames), glyphs);
}

static void expect_text(const char *frames, const bool *allowed, const char *expected)
{
    for (model_scores kind = MODEL_LOGITS; kind <= MODEL_SOFTMAX; kind++) {
        recognize_glyph glyphs[MAX_FRAMES];
        uint8_t ink[MAX_FRAMES] = {0};
        ocr_strip strip = ocr_strip_straight((ocr_point){50, 50}, (ocr_point){1, 0}, 32, 10);
        recognize_reading reading = {{&strip, 0, 1, 1, MAX_FRAMES, MAX_FRAMES, .blur = 0},
                                     glyphs,
                                     decode(frames, kind, allowed, glyphs),
                                     .ink = ink};
        remove_cjk_spaces(&MODEL, &reading);
        ocr_line line;
        ocr_error err;
        CHECK(recognize_words(&MODEL, &reading, &line, &err) == OCR_OK, "%s", err.message);
        const char *text = line.text ? line.text : "";
        CHECK(strcmp(text, expected) == 0, "%s gave \"%s\"", frames, text);
        if (!allowed && line.text)
            CHECK(line.confidence > 0.69f && line.confidence < 0.8f, "%g", line.confidence);
        ocr_line_clear(&line);
    }
}

/* As where the detector's strip begins in a capital's stem. */
static void a_word_that_fills_its_crop_keeps_both_ends(void)
{
    enum { WIDTH = 8 };
    recognize_glyph glyphs[MAX_FRAMES];
    uint8_t ink[WIDTH];
    memset(ink, RECOGNIZE_INK, sizeof ink);
    ocr_strip strip = ocr_strip_straight((ocr_point){50, 50}, (ocr_point){1, 0}, WIDTH, 10);
    recognize_reading reading = {{&strip, 0, 1, 1, WIDTH, WIDTH, .blur = 0},
                                 glyphs,
                                 decode("00020300", MODEL_SOFTMAX, NULL, glyphs),
                                 .ink = ink};
    ocr_line line;
    ocr_error err;
    CHECK(recognize_words(&MODEL, &reading, &line, &err) == OCR_OK, "%s", err.message);
    float width = ocr_distance(line.quad.p[0], line.quad.p[1]);
    CHECK(fabsf(width - WIDTH) < 0.01f, "%g", width);
    ocr_line_clear(&line);
}

/* Between two frames that are sure of "a" lies one that is blank with this probability. */
static void a_doubled_letter_is_as_sure_as_its_blank(float blank)
{
    recognize_frame frames[] = {{0, {{2, 1}}}, {blank, {{2, 1 - blank}}}, {0, {{2, 1}}}};
    recognize_glyph glyphs[OCR_COUNT(frames)];
    size_t count = recognize_decode(frames, OCR_COUNT(frames), glyphs);
    CHECK(count == 1U + (blank > 0.5f), "%zu glyphs at %g", count, blank);
    for (size_t i = 0; i < count; i++)
        CHECK(fabsf(glyphs[i].gap - fmaxf(blank, 1 - blank)) < 1e-4f, "%g at %g", glyphs[i].gap,
              blank);
}

enum { SIDE = 900 };

static float *crop(const ocr_image *image, const ocr_strip *strip, crop_geometry *frame)
{
    *frame = crop_geometry_of(&MODEL, strip);
    float *out = calloc(crop_floats(&MODEL, frame), sizeof *out);
    if (!out || !recognize_crop(&MODEL, nn_kernels_select(NULL), image, frame, out))
        abort();
    return out;
}

/* A ramp shows where each sample was taken. A fine checkerboard on it must leave no trace. */
static void a_crop_follows_its_strip(float angle, float height, int checks)
{
    static uint8_t pixels[SIDE * SIDE];
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            pixels[y * SIDE + x] =
                (uint8_t)(30 + (x + 2 * y + 7) / 15 + ((x + y) % 2 ? checks : -checks));
    ocr_point axis = {cosf(angle), sinf(angle)};
    ocr_strip strip = ocr_strip_straight((ocr_point){450, 450}, axis, 400, height);
    for (int i = 0; i < OCR_KNOTS; i++)
        strip.drop[i] = (float)((i - 6) * (i - 6));
    crop_geometry frame;
    float *out = crop(&(ocr_image){pixels, SIDE, SIDE, 1, 0, 0}, &strip, &frame), worst = 0;
    for (int x = 0; x < frame.width; x++) {
        ocr_section cut = ocr_strip_section(&strip, frame.from + frame.step * ((float)x + 0.5f));
        for (int y = 0; y < 64; y++) {
            ocr_point p = ocr_step(cut.middle, cut.down, ((float)y - 31.5f) / 64 * MODEL.margin);
            float expected = 30 + (p.x + 2 * p.y - 1.5f) / 15;
            worst = fmaxf(worst, fabsf(255 * out[y * frame.stride + x] - expected));
        }
    }
    CHECK(worst < 0.6f + (float)checks / 8, "off by %g at angle %g, height %g", worst, angle,
          height);
    free(out);
}

int main(void)
{
    expect_text("0220203300", NULL, "aab");
    expect_text("1021013010", NULL, "a b");
    expect_text("0000", NULL, "");
    expect_text("0110", NULL, "");
    expect_text("410141214", NULL, "中中 a 中");
    expect_text("515", NULL, "한 한");
    expect_text("2020", (bool[]){true, true, false, true, false, false}, "bb");
    for (int tenths = 0; tenths <= 10; tenths += 2)
        a_doubled_letter_is_as_sure_as_its_blank((float)tenths / 10);
    a_word_that_fills_its_crop_keeps_both_ends();
    uint64_t seed = 1;
    for (int i = 0; i < 8; i++) {
        a_crop_follows_its_strip(check_random(&seed, -3.2f, 3.2f), check_random(&seed, 8, 100), 0);
        a_crop_follows_its_strip(check_random(&seed, -3.2f, 3.2f), check_random(&seed, 90, 250),
                                 25);
    }
    return check_report("recognize");
}
