/* NMS among the strips that were read, ranked by their sure characters. */
#include "pipeline/filter.h"

#include "base/ascii.h"
#include "base/utf8.h"
#include "detect/overlap.h"

#include <stdlib.h>
#include <string.h>

/* A strip that was cut by its row or grid ranks as if the detector had been this sure of it. */
static const float PLACED_SCORE = 0.9f;
static const float OTHER_SIZE = 2;   /* a ratio of heights beyond that of two strips of one line */
static const float MIN_LARGE = 1.5f; /* of the mean height; trying lower strips too is quadratic */
/* Of a large strip. Captions above and below a figure fill up to a quarter of its own. */
static const float MIN_FILLED = 0.35f;
/* In heights. A figure is 0.55 wide, and the ends of two strips of one line differ by less. */
static const float MIN_PAST = 0.5f, MAX_OFF_ROW = 0.25f;
static const float MIN_NESTLED =
    0.35f; /* off the larger one's middle, whose small letters end at 0.28 */
static const float MIN_END_WORD = 0.5f;   /* a confidence at which 19 words in 20 are right */
static const float MAX_ACROSS = 0.5f;     /* a cosine */
static const float MIN_PARALLEL = 0.995f; /* a cosine */

static float rank_of(const page_job *job, size_t index)
{
    const ocr_strip *strip = &job->strips.items[index];
    return pipeline_text_score(&job->lines[index], 1) *
           (strip->source == OCR_STRIP_DETECTOR ? strip->score : PLACED_SCORE);
}

/* A smaller word may nestle between the tall letters or the tails of another, as on a poster. */
static bool is_nestled(const page_job *job, size_t index, size_t other)
{
    const ocr_strip *own = &job->strips.items[index], *over = &job->strips.items[other];
    ocr_point centre = ocr_strip_centre(own);
    ocr_section cut = ocr_strip_section(over, ocr_strip_along(over, centre));
    return ocr_distance(centre, cut.middle) > MIN_NESTLED * ocr_strip_height(over) &&
           ocr_strip_height(own) < ocr_strip_height(over) &&
           job->lines[other].confidence >= PIPELINE_SURE_WORD &&
           !strstr(job->lines[other].text, job->lines[index].text);
}

/* A caption beside a large figure, or a word under a stamp. Pieces of large letters read unsurely,
 * or as one character; so does a blur over small ones, unless it is a figure. */
static bool is_own_text(const page_job *job, size_t index, size_t other)
{
    const ocr_line *line = &job->lines[index];
    const ocr_strip *own = &job->strips.items[index], *over = &job->strips.items[other];
    const char *large = job->lines[other].text;
    bool stamped = over->source == OCR_STRIP_STAMP && own->source != OCR_STRIP_STAMP &&
                   !strstr(large, line->text) && !strstr(line->text, large);
    bool stray = ocr_utf8_length(large) == 1 &&
                 !(ocr_is_digit((uint8_t)*large) && pipeline_is_sure(&job->lines[other]));
    return !stray && strcmp(large, line->text) != 0 &&
           (stamped || OTHER_SIZE * ocr_strip_height(own) < ocr_strip_height(over) ||
            is_nestled(job, index, other)) &&
           pipeline_is_sure(line) && ocr_utf8_length(line->text) > 1 && !evidence_has_marker(line);
}

static bool ends_well(const ocr_line *line, bool at_right)
{
    return line->words[at_right ? line->word_count - 1 : 0].confidence >= MIN_END_WORD;
}

/* A strip may bridge two cells from the middle of the first, as in "32 tea" beside "232". The one
 * that reaches past its end stays too, and filter_drop_repeats() takes the cut word out. */
static bool reaches_past(const page_job *job, size_t index, size_t other)
{
    const ocr_line *line = &job->lines[index], *cut = &job->lines[other];
    const ocr_strip *own = &job->strips.items[index], *over = &job->strips.items[other];
    ocr_point along = job->direction;
    float height = ocr_strip_height(over);
    if (cut->word_count < 2 ||
        fminf(ocr_dot(own->direction, along), ocr_dot(over->direction, along)) < MIN_PARALLEL ||
        fabsf(ocr_dot(ocr_minus(own->origin, over->origin), ocr_across(along))) >
            MAX_OFF_ROW * height)
        return false;
    float from = ocr_dot(ocr_minus(own->origin, over->origin), along);
    float to = from + own->length - over->length;
    return from * to > 0 && fminf(fabsf(from), fabsf(to)) > MIN_PAST * height &&
           ends_well(line, from > 0) && (own->length < over->length || ends_well(cut, from < 0));
}

static bool are_two_texts(const void *job, size_t a, size_t b)
{
    return is_own_text(job, a, b) || is_own_text(job, b, a) || reaches_past(job, a, b) ||
           reaches_past(job, b, a);
}

/* A coarse pass may see a block of words as one large line. They fill it, or else it reads as
 * nonsense, as bullets or as another script. */
static bool is_blur_of_others(const page_job *job, size_t index)
{
    const ocr_strip *strips = job->strips.items, *large = &strips[index];
    const ocr_line *line = &job->lines[index];
    if (large->source == OCR_STRIP_STAMP)
        return false;
    float others = 0, filled = 0, max_height = ocr_strip_height(large) / OTHER_SIZE;
    for (size_t i = 0; i < job->strips.count; i++) {
        if (ocr_strip_height(&strips[i]) >= max_height || !pipeline_is_sure(&job->lines[i]))
            continue;
        float inside = detect_overlap(large, &strips[i], DETECT_OF_SMALLER);
        others += inside > PIPELINE_SAME_TEXT ? rank_of(job, i) : 0;
        filled += inside * ocr_strip_area(&strips[i]) / ocr_strip_area(large);
    }
    if (evidence_is_marks(line))
        return others > 0;
    return others > rank_of(job, index) &&
           (filled > MIN_FILLED || !pipeline_is_sure(line) || evidence_has_marker(line));
}

/* A table's column may pass for a line of Chinese that runs down the page. */
static bool is_column_of_others(const page_job *job, size_t index)
{
    const ocr_strip *strips = job->strips.items, *column = &strips[index];
    if (fabsf(ocr_dot(column->direction, job->direction)) > MAX_ACROSS ||
        !evidence_has_marker(&job->lines[index]))
        return false;
    float area = ocr_strip_area(column), filled = 0;
    for (size_t i = 0; i < job->strips.count; i++) {
        const ocr_line *line = &job->lines[i];
        if (ocr_dot(strips[i].direction, job->direction) > MAX_ACROSS && pipeline_is_sure(line) &&
            ocr_utf8_length(line->text) > 1 && !evidence_has_marker(line))
            filled += detect_overlap(column, &strips[i], DETECT_OF_SMALLER) *
                      fminf(ocr_strip_area(&strips[i]), area);
    }
    return filled > MIN_FILLED * area;
}

static void drop_blurs(page_job *job, bool *kept)
{
    float mean = 0;
    for (size_t i = 0; i < job->strips.count; i++)
        mean += ocr_strip_height(&job->strips.items[i]) / (float)job->strips.count;
    for (size_t i = 0; i < job->strips.count; i++)
        kept[i] = (ocr_strip_height(&job->strips.items[i]) < MIN_LARGE * mean ||
                   !is_blur_of_others(job, i)) &&
                  !is_column_of_others(job, i);
    pipeline_keep(job, kept);
}

bool filter_drop_overlaps(page_job *job, bool *kept)
{
    drop_blurs(job, kept);
    float *ranks = calloc(job->strips.count + 1, sizeof *ranks);
    for (size_t i = 0; ranks && i < job->strips.count; i++)
        ranks[i] = rank_of(job, i);
    bool done =
        ranks && detect_suppress(&job->strips, ranks, &(detect_exemption){are_two_texts, job},
                                 DETECT_OF_SMALLER, PIPELINE_SAME_TEXT, kept);
    if (done)
        pipeline_keep(job, kept);
    free(ranks);
    return done;
}
