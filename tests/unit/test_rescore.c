/* The likeliest texts of a few frames, and the choice among the readings of a doubted word. */
#include "check.h"
#include "model/folder.h"
#include "recognize/language.h"
#include "recognize/rescore.h"

#include <stdlib.h>
#include <string.h>

/* Four frames spell 15 texts of two letters, which a beam can hold. */
enum { CLASSES = 4, FRAMES = 4, PATHS = 256, LOOKS = 3, A = 1, B = 2, SPACE = 3 };
static char *alphabet[CLASSES] = {"", "a", "b", " "};
static const model_recognizer MODEL = {.alphabet = alphabet, .classes = CLASSES};

/* The tidied text of a path, whose frames are the digits of a number in base 4. */
static double spell(int path, const float *values, char *text)
{
    size_t count = 0, last = 0;
    double probability = 1;
    for (size_t t = 0; t < FRAMES; t++, path /= CLASSES) {
        size_t class = (size_t)(path % CLASSES);
        probability *= values[t * CLASSES + class];
        if (class && class != last && (class != SPACE || (count && text[count - 1] != ' ')))
            text[count++] = *alphabet[class];
        last = class;
    }
    text[count - (count && text[count - 1] == ' ')] = '\0';
    return probability;
}

static void a_text_scores_the_sum_of_its_paths(const float *values, size_t texts)
{
    recognize_frame frames[FRAMES];
    recognize_summarize(&(recognize_scores){values, FRAMES, CLASSES, MODEL_SOFTMAX, NULL}, frames);
    beam b;
    if (!beam_search(&b, &MODEL, frames, 0, FRAMES))
        abort();
    CHECK(b.count == texts, "%zu texts", b.count);
    for (const beam_text *found = b.texts; found < b.texts + b.count; found++) {
        char text[FRAMES + 1] = "", other[FRAMES + 1];
        for (const beam_node *n = &b.nodes[found->node]; n->length; n = &b.nodes[n->before])
            text[n->length - 1] = *alphabet[n->class];
        double sum = 0;
        for (int path = 0; path < PATHS; path++) {
            double probability = spell(path, values, other);
            sum += strcmp(text, other) == 0 ? probability : 0;
        }
        CHECK(fabs(found->score - log(sum)) < 1e-4, "'%s': %g for %g", text, found->score,
              log(sum));
        CHECK(found == b.texts || found->score <= found[-1].score, "'%s' is out of order", text);
    }
    free(b.nodes);
}

/* One glyph. Each look gives A its probability, and B the rest. */
static recognize_glyph judge(const float probabilities[LOOKS])
{
    const crop_geometry crop = {.step = 1, .width = 1, .stride = 1};
    recognize_reading reading = {crop, calloc(1, sizeof *reading.glyphs), .count = 1};
    if (!reading.glyphs)
        abort();
    rescore_ballot ballot = {&MODEL, .line = &reading, .span = {.end = 1}};
    recognize_frame frames[LOOKS];
    for (size_t i = 0; i < LOOKS; i++) {
        const float values[CLASSES] = {[A] = probabilities[i], [B] = 1 - probabilities[i]};
        recognize_summarize(&(recognize_scores){values, 1, CLASSES, MODEL_SOFTMAX, NULL},
                            &frames[i]);
        recognize_reading look = {crop, .frames = &frames[i], .frame_count = 1};
        CHECK(rescore_add(&ballot, &look, 0, 1), "memory");
    }
    if (!rescore_settle(&ballot))
        abort();
    CHECK(reading.count == 1, "%zu glyphs", reading.count);
    recognize_glyph verdict = *reading.glyphs;
    rescore_clear(&ballot);
    recognize_reading_clear(&reading);
    return verdict;
}

static void the_looks_vote(void)
{
    recognize_glyph agreed = judge((float[]){0.9f, 0.9f, 0.9f});
    recognize_glyph disputed = judge((float[]){0.9f, 0.9f, 0.02f});
    CHECK(agreed.class == A && agreed.probability > 0.9f, "agreement raises the confidence");
    CHECK(disputed.class == A, "the surest look is outvoted");
    CHECK(glyph_confidence(&disputed) < glyph_confidence(&agreed) - 0.1f, "dissent lowers it: %g",
          glyph_confidence(&disputed));
    CHECK(judge((float[]){0.6f, 0.3f, 0.1f}).class == B, "the first reading is outvoted");
}

static size_t length_of(const uint_least32_t *text)
{
    size_t length = 0;
    while (text[length])
        length++;
    return length;
}

static float score(const uint_least32_t *text)
{
    return language_score(model_builtin_file("language.bin"), text, length_of(text));
}

static void words_are_likelier_than_their_misreadings(void)
{
    static const uint_least32_t *const pairs[][2] = {
        {U"the", U"tbe"},      {U"modern", U"rnodern"},
        {U"TOTAL", U"T0TAL"},  {U"1905", U"l9O5"},
        {U"Hello", U"HelIo"},  {U"of the", U"ofthe"},
        {U"12.50", U"12..5O"}, {U"größer", U"gröBer"},
        {U"không", U"khõng"},  {U"для", U"дпя"},
        {U"της", U"τηζ"},      {U"60s", U"6Os"},
        {U"100k", U"10Ok"},    {U"Dubrovnik", U"Dubrovik"},
    };
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++)
        CHECK(score(pairs[i][0]) > score(pairs[i][1]) + 0.5f, "pair %zu: %g and %g", i,
              score(pairs[i][0]), score(pairs[i][1]));
}

static float stops(const uint_least32_t *text)
{
    return language_score_stops(text, length_of(text));
}

static void a_small_letter_speaks_for_a_comma(void)
{
    CHECK(stops(U"done, and") == 0 && stops(U"done. And") == 0, "the usual stops cost nothing");
    CHECK(stops(U"file.txt") == 0 && stops(U"done. 12") == 0, "nor does a name or a number");
    CHECK(stops(U"2019. godine") == 0, "nor an ordinal");
    CHECK(stops(U"done. and") < -3, "%g", stops(U"done. and"));
    CHECK(stops(U"etc. and") > -2 && stops(U"U.S.A. and") > -2, "an abbreviation costs little");
}

/* The page's lines are sure, and in ASCII, whose codes are the classes. */
static float cached(const char *const page[2], size_t line, const uint_least32_t *text)
{
    char letters[128][2] = {0}, *ascii[128];
    for (size_t i = 0; i < 128; i++)
        *letters[i] = (char)i, ascii[i] = letters[i];
    recognize_glyph glyphs[2][64];
    recognize_reading lines[2] = {{.glyphs = glyphs[0]}, {.glyphs = glyphs[1]}};
    for (size_t i = 0; i < 2; i++)
        for (const char *c = page[i]; *c; c++)
            glyphs[i][lines[i].count++] =
                (recognize_glyph){(unsigned char)*c, .probability = 1, .gap = 1};
    language_cache cache;
    if (!cache_fill(&cache, &(model_recognizer){.alphabet = ascii, .classes = 128}, lines, 2))
        abort();
    float found = cache_score(&cache, &lines[line], text, length_of(text));
    free(cache.entries);
    return found;
}

static void other_lines_vouch_for_a_spelling(void)
{
    const char *const page[2] = {"a night in Dubrovnik, 1991", "Dubrovik and BeiGene"};
    CHECK(cached(page, 1, U"Dubrovnik") > cached(page, 1, U"Dubrovik") + 2, "the other line's");
    CHECK(cached(page, 1, U"and") == 0, "a line does not vouch for itself");
    CHECK(cached(page, 1, U"1991") == 0, "no number is made like another");
    CHECK(cached(page, 0, U"BeiGene") == cached(page, 0, U"Bei Gene"), "no space is favoured");
}

int main(void)
{
    a_text_scores_the_sum_of_its_paths((float[]){0.2f, 0.7f, 0.1f, 0, 0.4f, 0.3f, 0.3f, 0, 0.6f,
                                                 0.3f, 0.1f, 0, 0.1f, 0.5f, 0.4f, 0},
                                       15);
    a_text_scores_the_sum_of_its_paths((float[]){0.2f, 0.5f, 0, 0.3f, 0.4f, 0.3f, 0, 0.3f, 0.5f,
                                                 0.1f, 0, 0.4f, 0.1f, 0.5f, 0, 0.4f},
                                       4);
    the_looks_vote();
    words_are_likelier_than_their_misreadings();
    a_small_letter_speaks_for_a_comma();
    other_lines_vouch_for_a_spelling();
    return check_report("rescore");
}
