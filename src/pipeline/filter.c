/* Which of the strips that were read are text. */
#include "pipeline/filter.h"

#include "base/utf8.h"
#include "base/util.h"
#include "pipeline/filter_weights.h"
#include "pipeline/lineup.h"

#include <stdlib.h>
#include <string.h>

/* Below a half, since lost text is a worse fault than a stray character. */
static const float MIN_PROBABILITY = 0.35f;
/* A line in another script is sure with this text probability and length in heights, which a logo
 * seldom has. It vouches for strips with this score. */
static const float MIN_SURELY_MARKED = 0.85f, MIN_MARKED_ASPECT = 3, MIN_MARKED_SCORE = 0.6f;
/* A character is flanked by others within so many heights on both sides, as in a comb field. */
static const float MAX_FLANK_GAP = 1, MAX_LONE_ASPECT = 1.2f, MIN_FLANKED_PROBABILITY = 0.9f;
static const float MIN_LISTED_PROBABILITY = 0.8f; /* "//" reads at little more */
/* The detector's score, and its sum with the text probability. Down to these, fields of scanned
 * forms add about as many right words as wrong, and typeset pages keep most of their formulas. */
static const float MIN_FIELD_SCORE = 0.65f, MIN_FIELD_SUM = 1.5f;
static const float MIN_UNPLACED_SCORE = 0.75f; /* clutter stays below */
static const float MIN_UNPLACED_WORTH = 2; /* as of five sure characters, or a long axis title */
/* Of a page's strips, those that are sure: typeset pages have more, and photographs seldom. */
static const float MIN_PRINTED_SHARE = 0.7f;
static const float MAX_SIZE_DISTANCE = 0.2f /* octaves */, MAX_SINE = 0.1f;
enum { MIN_FIELD_LENGTH = 3 };

float filter_probability(const evidence *e)
{
    float logit = FILTER_BIAS;
    for (size_t i = 0; i < EVIDENCE_COUNT; i++)
        logit += FILTER_DIRECT[i] * e->values[i];
    for (size_t unit = 0; unit < OCR_COUNT(FILTER_HIDDEN); unit++) {
        const float *weights = FILTER_HIDDEN[unit];
        float sum = weights[EVIDENCE_COUNT];
        for (size_t i = 0; i < EVIDENCE_COUNT; i++)
            sum += weights[i] * e->values[i];
        logit += FILTER_OUTPUT[unit] * tanhf(sum);
    }
    return 1 / (1 + expf(-logit));
}

/* Another script mixed with figures reads badly. Beside a line that is surely in such a script, it
 * is text all the same. */
static void keep_marked(const page_job *job, bool *kept)
{
    bool sure = false;
    for (size_t i = 0; !sure && i < job->strips.count; i++)
        sure = kept[i] && job->lines[i].text_probability >= MIN_SURELY_MARKED &&
               ocr_strip_aspect(&job->strips.items[i]) >= MIN_MARKED_ASPECT &&
               evidence_has_marker(&job->lines[i]);
    for (size_t i = 0; sure && i < job->strips.count; i++)
        kept[i] |=
            job->strips.items[i].score >= MIN_MARKED_SCORE && evidence_has_marker(&job->lines[i]);
}

static bool is_one_character(const lineup_box *box)
{
    return box->right - box->left <= MAX_LONE_ASPECT * box->height;
}

/* Leaving out a character from between two others would give a wrong number, not a missing one. */
static bool keep_flanked(const page_job *job, bool *kept)
{
    lineup l;
    bool done = lineup_build(&l, &job->strips, job->lines, job->direction);
    for (const lineup_box *box = l.boxes; done && box < l.boxes + l.count; box++) {
        if (kept[box->strip] || job->lines[box->strip].text_probability < MIN_FLANKED_PROBABILITY ||
            !is_one_character(box))
            continue;
        bool sides[2] = {false};
        for (lineup_range r = lineup_row_range(&l, box); r.first < r.end; r.first++)
            sides[r.first->left > box->left] |=
                kept[r.first->strip] && lineup_share_row(box, r.first) &&
                is_one_character(r.first) &&
                lineup_overlap(box, r.first) > -MAX_FLANK_GAP * box->height;
        kept[box->strip] = sides[0] && sides[1];
    }
    free(l.boxes);
    return done;
}

/* Whether its place shows that a strip is text: a drop capital, or a listing's cells that read
 * well, however much punctuation they hold: several, or one with a mark that no speck looks like.
 * A dash may be what is left of a rule, unless it shares its row with text, as in a diff. */
static bool is_vouched_for(const ocr_strip *strip, const ocr_line *line, const evidence *e)
{
    return strip->source == OCR_STRIP_INITIAL ||
           (strip->source == OCR_STRIP_LISTING &&
            line->text_probability >= MIN_LISTED_PROBABILITY &&
            (ocr_utf8_length(line->text) > 1 || strchr("|<>*#$%{}()[]+=;\\", *line->text) ||
             (*line->text == '-' && e->values[EVIDENCE_ROW] > 0)));
}

/* As a formula is that stands in the middle of a line of its own. */
static bool is_set_like_its_page(const evidence *e)
{
    return e->values[EVIDENCE_PAGE] >= MIN_PRINTED_SHARE &&
           e->values[EVIDENCE_SIZE] <= MAX_SIZE_DISTANCE && e->values[EVIDENCE_TURNED] <= MAX_SINE;
}

/* The fitted decision also drops text that may be misread. But a word that the detector is sure of,
 * among sure ones, is a field or a formula that would be missed: its confidence is the warning. One
 * that reads surely needs no such place, which a turned word does not have. */
static bool is_field(const ocr_strip *strip, const ocr_line *line, const evidence *e)
{
    bool placed = e->values[EVIDENCE_ROW] + e->values[EVIDENCE_COLUMN] > 0 ||
                  is_set_like_its_page(e) ||
                  (pipeline_is_sure(line) && strip->score >= MIN_UNPLACED_SCORE) ||
                  pipeline_text_worth(line) >= MIN_UNPLACED_WORTH;
    bool cell = e->values[EVIDENCE_ROW] + e->values[EVIDENCE_COLUMN] >= 2; /* both in full */
    return placed && strip->score >= MIN_FIELD_SCORE &&
           strip->score + line->text_probability >= MIN_FIELD_SUM &&
           (cell || ocr_utf8_length(line->text) >= MIN_FIELD_LENGTH) && !evidence_is_marks(line) &&
           !evidence_has_marker(line);
}

static bool is_left_to_us(const read_options *options)
{
    return options->min_confidence < 0 && !options->single_line;
}

/* Dropped strips that may be text all the same. */
typedef struct {
    ocr_strips lines, formulas;
} illegible_strips;

static bool drop_clutter(page_job *job, bool *kept, illegible_strips *illegible)
{
    const read_options *options = job->options;
    bool own = is_left_to_us(options);
    /* The weights are fitted to the scores of our own detector. */
    bool weigh = own && job->detector->map == MODEL_BANDS;
    evidence *all = weigh ? evidence_gather(job) : NULL;
    if (weigh && !all)
        return false;
    for (size_t i = 0; i < job->strips.count; i++) {
        const ocr_line *line = &job->lines[i];
        kept[i] = line->word_count > 0 && line->confidence >= options->min_confidence;
        if (own)
            kept[i] &= line->text_probability >= job->recognizer->model->min_confidence;
        if (weigh && kept[i] && !is_vouched_for(&job->strips.items[i], line, &all[i]))
            kept[i] = filter_probability(&all[i]) >= MIN_PROBABILITY ||
                      is_field(&job->strips.items[i], line, &all[i]);
    }
    if (weigh)
        keep_marked(job, kept);
    bool done = !weigh || (keep_flanked(job, kept) && filter_keep_led_to(job, kept) &&
                           filter_settle_turned_labels(job, kept));
    if (weigh && !options->allow)
        done = done && filter_find_illegible(job, kept, &illegible->lines) &&
               filter_find_formulas(job, kept, all, &illegible->formulas);
    free(all);
    pipeline_keep(job, kept);
    return done;
}

ocr_status pipeline_filter(page_job *job, ocr_error *err)
{
    ocr_page *page = job->page;
    bool *kept = calloc(job->strips.count + 1, sizeof *kept);
    illegible_strips illegible = {0};
    bool done = kept && drop_clutter(job, kept, &illegible) && filter_drop_overlaps(job, kept) &&
                filter_drop_repeats(job) && filter_report_illegible(job, &illegible.lines) &&
                filter_report_formulas(job, &illegible.formulas, &illegible.lines) &&
                (!is_left_to_us(job->options) || filter_report_cut_off(job, kept)) &&
                (job->options->single_line || filter_join_at_leaders(job, kept));
    ocr_strips_clear(&illegible.lines);
    ocr_strips_clear(&illegible.formulas);
    free(kept);
    page->lines = done ? calloc(job->strips.count + 1, sizeof *page->lines) : NULL;
    if (!page->lines)
        return ocr_no_memory(err);
    for (; page->line_count < job->strips.count; page->line_count++) {
        page->lines[page->line_count] = job->lines[page->line_count];
        job->lines[page->line_count] = (ocr_line){0};
    }
    return OCR_OK;
}
