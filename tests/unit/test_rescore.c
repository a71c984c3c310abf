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
    const ocr_strip strip = {0};
    const crop_geometry crop = {&strip, .step = 1, .width = 1, .stride = 1};
    recognize_reading reading = {crop, calloc(1, sizeof *reading.glyphs), .count = 1};
    if (!reading.glyphs)
        abort();
    rescore_ballot ballot = {&MODEL, &(language_cache){0}, .line = &reading, .span = {.end = 1}};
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

static float commonness(const uint_least32_t *word)
{
    return language_commonness(model_builtin_file("language.bin"), word, length_of(word));
}

static void english_words_are_listed(void)
{
    CHECK(commonness(U"the") > commonness(U"earned") + 3, "by their frequency");
    CHECK(commonness(U"out") > 7 && commonness(U"oout") == 0, "no n-gram passes for a word");
    CHECK(commonness(U"EARNED") > 2 && commonness(U"carned") == 0, "in any case, and no others");
}

static language_clues clues_of(const uint_least32_t *text)
{
    return language_clues_of(model_builtin_file("language.bin"), text, length_of(text));
}

static void a_stray_l_is_suspect(void)
{
    CHECK(clues_of(U"$l n!=l: (n+l) == l").false_ones == 4, "where a 1 is usual");
    CHECK(clues_of(U"wc -l 5 mg/l 2l (l) l’eau l'an all").false_ones == 0, "but not where an l is");
}

/* Each version has one entry, for the shape of a figure, under its own seed. */
static void both_versions_of_the_table_give_their_shapes(void)
{
    enum { HOMES = 64, FIGURE_BACKOFF = 24 /* two nats */ };
    for (int version = 1; version <= MODEL_NGRAM_VERSIONS; version++) {
        uint8_t bytes[MODEL_NGRAM_HEADER + 4 * (HOMES + MODEL_NGRAM_PROBES)] = "ngrams";
        bytes[MODEL_NGRAM_HEADER - 1] = (uint8_t)version;
        uint64_t hash = language_hash(version == 1 ? 2 : 2 << 24, '0');
        uint8_t *slot = bytes + MODEL_NGRAM_HEADER + 4 * ((hash >> 32) * HOMES >> 32);
        slot[1] = 64 + FIGURE_BACKOFF, slot[2] = (uint8_t)(hash >> 16 | 1);
        slot[3] = (uint8_t)(hash >> 24);
        model_file table = {.bytes = bytes, .size = sizeof bytes};
        CHECK(language_clues_of(table, U"7", 1).shape_cost == 2, "version %d", version);
    }
}

static bool has_stops(const uint_least32_t *text, language_stops expected)
{
    language_stops s = language_stops_of(text, length_of(text));
    return s.point_small == expected.point_small && s.point_capital == expected.point_capital &&
           s.abbreviation_small == expected.abbreviation_small &&
           s.comma_capital == expected.comma_capital;
}

static void a_stop_is_counted_by_what_follows(void)
{
    CHECK(has_stops(U"done. and", (language_stops){.point_small = 1}), "after a word");
    CHECK(has_stops(U"etc. and", (language_stops){.abbreviation_small = 1}), "after a short one");
    CHECK(has_stops(U"so. Él, Ян", (language_stops){.point_capital = 1, .comma_capital = 1}),
          "before capitals");
    CHECK(has_stops(U"U.S.A. and done. 12", (language_stops){0}), "initials and numbers");
    CHECK(has_stops(U"so, file.txt. 2019. godine", (language_stops){0}), "names and ordinals");
}

/* The page's lines are sure, and in ASCII, whose codes are the classes. */
static cache_clues cached(const char *const page[2], size_t line, const uint_least32_t *text)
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
    cache_clues found = cache_clues_of(&cache, &lines[line], text, length_of(text));
    free(cache.entries);
    return found;
}

static void other_lines_vouch_for_a_spelling(void)
{
    const char *const page[2] = {"a night in Dubrovnik, (F.3d) 1991", "Dubrovik and BeiGene"};
    cache_clues right = cached(page, 1, U"Dubrovnik"), wrong = cached(page, 1, U"Dubrovik");
    CHECK(right.known[CACHE_LETTERS] > wrong.known[CACHE_LETTERS] + 1, "the other line's letters");
    CHECK(right.known[CACHE_RUNS] > 0.5f && wrong.known[CACHE_RUNS] == 0, "and its word");
    CHECK(right.sure[CACHE_RUNS] > 0.99f && wrong.sure[CACHE_RUNS] == 0, "which is sure");
    CHECK(cached(page, 1, U"NIGHT").known[CACHE_RUNS] > 0.5f, "in any case");
    cache_clues own = cached(page, 1, U"and");
    CHECK(own.known[CACHE_WORDS] == 0 && own.unknown[CACHE_WORDS] == 1, "none vouches for itself");
    CHECK(cached(page, 1, U"(F.2d)").known[CACHE_WORDS] > 0.5f, "a code with another figure");
    CHECK(cached(page, 1, U"(X.2b)").unknown[CACHE_SHAPES] <
              cached(page, 1, U"(.2b)").unknown[CACHE_SHAPES],
          "a code of the same form");
    cache_clues joined = cached(page, 0, U"BeiGene"), parted = cached(page, 0, U"Bei Gene");
    CHECK(joined.known[CACHE_LETTERS] == parted.known[CACHE_LETTERS] &&
              joined.known[CACHE_RUNS] == parted.known[CACHE_RUNS],
          "letters favour no space");
    cache_clues seen = cached(page, 1, U"1991"), unseen = cached(page, 1, U"2468");
    for (size_t kind = 0; kind < CACHE_KINDS; kind++)
        CHECK(seen.known[kind] == unseen.known[kind], "no number is made like another");
}

/* A fit may go astray where its pages show little, so these must hold for any weights. */
static void the_vote_is_sensible(void)
{
    for (int looks = 1; looks <= MAX_LOOKS; looks++)
        for (int page = 0; page < 10; page += 3) {
            vote_clues clues = {
                .setting = {-0.3f, logf((float)looks), (float)page, -3, -0.3f, 1.5f, 3, 0}};
            float before = vote_score(&clues);
            for (int nats = 1; nats <= 5; nats++) {
                float opinion = -(float)nats;
                clues.opinions = (vote_opinions){opinion, opinion, opinion};
                CHECK(vote_score(&clues) < before - 0.2f, "%d looks, %d nats behind", looks, nats);
                before = vote_score(&clues);
            }
        }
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
    english_words_are_listed();
    a_stray_l_is_suspect();
    both_versions_of_the_table_give_their_shapes();
    a_stop_is_counted_by_what_follows();
    the_vote_is_sensible();
    other_lines_vouch_for_a_spelling();
    return check_report("rescore");
}
