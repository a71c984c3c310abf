/* The likelihood of a text, and the choice among the readings of a doubted word. */
#include "check.h"
#include "recognize/rescore.h"

#include <stdlib.h>

enum { CLASSES = 3, FRAMES = 5, PATHS = 243, LOOKS = 3, A = 1, B = 2 };

/* The text of a path, whose frames are the digits of a number in base 3. */
static size_t spell(int path, const float *values, recognize_glyph *glyphs, double *probability)
{
    size_t count = 0, last = 0;
    *probability = 1;
    for (size_t t = 0; t < FRAMES; t++, path /= CLASSES) {
        size_t class = (size_t)(path % CLASSES);
        *probability *= values[t * CLASSES + class];
        if (class && class != last)
            glyphs[count++].class = class;
        last = class;
    }
    return count;
}

static void a_likelihood_is_the_sum_over_all_paths(void)
{
    const float values[FRAMES * CLASSES] = {0.2f, 0.7f, 0.1f, 0.4f, 0.3f, 0.3f, 0.6f, 0.3f,
                                            0.1f, 0.1f, 0.5f, 0.4f, 0.3f, 0.1f, 0.6f};
    const recognize_scores scores = {values, FRAMES, CLASSES, MODEL_SOFTMAX, NULL};
    for (int wanted = 0; wanted < PATHS; wanted++) {
        recognize_glyph text[FRAMES], other[FRAMES];
        double probability, sum = 0;
        size_t count = spell(wanted, values, text, &probability);
        for (int path = 0; path < PATHS; path++) {
            bool same = spell(path, values, other, &probability) == count;
            for (size_t i = 0; same && i < count; i++)
                same = text[i].class == other[i].class;
            sum += same ? probability : 0;
        }
        float found = recognize_likelihood(&scores, text, count);
        CHECK(fabs(found - log(sum)) < 1e-4, "path %d: %g for %g", wanted, found, log(sum));
    }
}

/* One glyph, first read as A at 0.6. Each look gives A its probability, and B the rest. */
static recognize_glyph judge(const float probabilities[LOOKS])
{
    recognize_reading reading = {
        .crop = {.step = 1}, .glyphs = malloc(sizeof *reading.glyphs), .count = 1};
    if (!reading.glyphs)
        abort();
    *reading.glyphs = (recognize_glyph){.class = A, .place = 0.5f, .probability = 0.6f, .gap = 1};
    float values[LOOKS][CLASSES];
    recognize_glyph glyphs[LOOKS];
    recognize_scores scores[LOOKS];
    recognize_reading again[LOOKS];
    for (size_t i = 0; i < LOOKS; i++) {
        values[i][0] = 0;
        values[i][A] = probabilities[i];
        values[i][B] = 1 - probabilities[i];
        scores[i] = (recognize_scores){values[i], 1, CLASSES, MODEL_SOFTMAX, NULL};
        again[i] = (recognize_reading){.crop = {.step = 1}, .glyphs = &glyphs[i]};
        again[i].count = recognize_decode(&scores[i], &glyphs[i]);
    }
    CHECK(recognize_judge(&reading, &(recognize_span){0, 1, 0, 1}, again, scores, LOOKS), "memory");
    CHECK(reading.count == 1, "%zu glyphs", reading.count);
    recognize_glyph verdict = *reading.glyphs;
    free(reading.glyphs);
    return verdict;
}

static void only_the_same_text_confirms_a_span(void)
{
    recognize_glyph glyphs[] = {{.class = B}, {.class = A}, {.class = B}};
    const recognize_reading line = {.glyphs = glyphs, .count = 3};
    for (size_t first = 0; first < 3; first++)
        for (size_t count = 0; first + count <= 3; count++) {
            recognize_reading again = {.glyphs = glyphs + first, .count = count};
            CHECK(recognize_confirms(&line, &(recognize_span){1, 3, 0, 1}, &again) ==
                      (first == 1 && count == 2),
                  "%zu glyphs from %zu", count, first);
        }
}

int main(void)
{
    only_the_same_text_confirms_a_span();
    a_likelihood_is_the_sum_over_all_paths();
    recognize_glyph agreed = judge((float[]){0.9f, 0.9f, 0.9f});
    recognize_glyph disputed = judge((float[]){0.9f, 0.9f, 0.02f});
    CHECK(agreed.class == A && agreed.probability > 0.8f, "agreement raises the confidence");
    CHECK(disputed.class == A, "the surest look is outvoted");
    CHECK(disputed.probability < agreed.probability - 0.1f, "dissent lowers it: %g",
          disputed.probability);
    CHECK(judge((float[]){0.2f, 0.3f, 0.1f}).class == B, "the first reading is outvoted");
    return check_report("verdict");
}
