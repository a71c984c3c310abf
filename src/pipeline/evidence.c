#include "pipeline/evidence.h"

#include "base/utf8.h"
#include "base/util.h"
#include "detect/ground.h"
#include "pipeline/lineup.h"

#include <stdlib.h>
#include <string.h>
#include <utf8proc.h>

/* The scales and limits here only keep the values near 1: the fit finds what each is worth. */
static const float MAX_PROBABILITY = 0.995f;
static const float USUAL_DENSITY = 2;    /* characters for each height of length */
static const float LEGIBLE_HEIGHT = 12;  /* pixels */
static const float MAX_CHARACTERS = 24;  /* a longer line is no surer to be text */
static const float USUAL_CONTRAST = 128; /* grey levels */
enum { MAX_ROW_MATES = 2, MAX_COLUMN_MATES = 3 };
enum { OCTAVE = 6, SIZES = 16 * OCTAVE }; /* classes of height */

/* A word in a script that the recogniser does not read is one character of this category. */
static bool is_marker(uint32_t c)
{
    return utf8proc_category((utf8proc_int32_t)c) == UTF8PROC_CATEGORY_CO;
}

static bool has_marker(const ocr_word *word)
{
    for (const char *at = word->text; *at;)
        if (is_marker(ocr_utf8_next(&at)))
            return true;
    return false;
}

bool evidence_has_marker(const ocr_line *line)
{
    for (size_t i = 0; i < line->word_count; i++)
        if (has_marker(&line->words[i]))
            return true;
    return false;
}

/* A marked word is taken to have as many characters as would fill it. */
static float length_of(const ocr_word *word)
{
    float length = (float)ocr_utf8_length(word->text);
    const ocr_point *p = word->quad.p;
    if (!has_marker(word))
        return length;
    return fmaxf(USUAL_DENSITY * ocr_distance(p[0], p[1]) / ocr_distance(p[0], p[3]), length);
}

float pipeline_text_score(const ocr_line *line, float marker_weight)
{
    enum { USUAL_WORD = 4 }; /* a longer word's confidence falls with its length alone */
    float score = 0;
    for (const ocr_word *word = line->words; word < line->words + line->word_count; word++) {
        float length = length_of(word);
        if (has_marker(word))
            score += marker_weight * length * line->text_probability;
        else
            score += length * powf(word->confidence, fminf(USUAL_WORD / length, 1));
    }
    return score;
}

static float characters_in(const ocr_line *line)
{
    float length = 0;
    for (size_t i = 0; i < line->word_count; i++)
        length += length_of(&line->words[i]);
    return length;
}

float pipeline_word_confidence(const ocr_line *line)
{
    return pipeline_text_score(line, 1) / characters_in(line);
}

float pipeline_text_worth(const ocr_line *line)
{
    static const float CHARACTER_COST =
        0.6f; /* chosen on the street scenes of `validate --write` */
    return pipeline_text_score(line, 1) - CHARACTER_COST * characters_in(line);
}

bool pipeline_is_sure(const ocr_line *line)
{
    for (size_t i = 0; i < line->word_count; i++)
        if (line->words[i].confidence < PIPELINE_SURE_WORD)
            return false;
    return line->word_count > 0;
}

bool evidence_is_marks(const ocr_line *line)
{
    for (const char *at = line->text; at && *at;) {
        utf8proc_category_t category = utf8proc_category((utf8proc_int32_t)ocr_utf8_next(&at));
        if (category < UTF8PROC_CATEGORY_PC || category > UTF8PROC_CATEGORY_ZS)
            return false;
    }
    return true;
}

static void weigh_reading(float *values, const ocr_line *line, const ocr_strip *strip)
{
    float characters = characters_in(line), count = 0, punctuation = 0, plain = 0;
    for (const ocr_word *word = line->words; word < line->words + line->word_count; word++) {
        for (const char *at = word->text; *at;) {
            count++;
            uint32_t c = ocr_utf8_next(&at);
            utf8proc_category_t category = utf8proc_category((utf8proc_int32_t)c);
            punctuation += category > UTF8PROC_CATEGORY_NO && !is_marker(c);
            plain += c < 0x80 && strchr("Il1i|!/\\-_=.,:'oO0xX+", (int)c);
        }
    }
    float p = OCR_CLAMP(line->text_probability, 1 - MAX_PROBABILITY, MAX_PROBABILITY);
    values[EVIDENCE_PROBABILITY] = logf(p / (1 - p)) / 3;
    values[EVIDENCE_CONFIDENCE] = 2 * pipeline_word_confidence(line);
    values[EVIDENCE_CHARACTERS] = logf(1 + fminf(characters * p * p, MAX_CHARACTERS)) / 2;
    float filling = USUAL_DENSITY * ocr_strip_aspect(strip);
    values[EVIDENCE_DENSITY] = fminf(fabsf(logf((characters + 1) / (filling + 1))), 2);
    values[EVIDENCE_PUNCTUATION] = punctuation / count;
    values[EVIDENCE_PLAIN_SHAPES] = plain / count;
}

static int size_class(float height)
{
    return (int)OCR_CLAMP(log2f(height) * OCTAVE, 0, SIZES - 1);
}

/* How many sure strips the page has of each size. */
typedef struct {
    size_t counts[SIZES];
    float sure_share;
} census;

static census take_census(const page_job *job, const lineup *l)
{
    census c = {0};
    float sure = 0, read = 0;
    for (const lineup_box *box = l->boxes; box < l->boxes + l->count; box++) {
        c.counts[size_class(box->height)] += box->sure;
        sure += box->sure;
    }
    for (size_t i = 0; i < job->strips.count; i++)
        read += job->lines[i].word_count > 0;
    c.sure_share = sure / (read + 1);
    return c;
}

/* In octaves, and at most one. A sure strip is no evidence for itself. */
static float size_distance(const census *c, const lineup_box *box)
{
    int own = size_class(box->height), distance = 0;
    if (c->counts[own] > box->sure)
        return 0;
    while (++distance < OCTAVE && !(own >= distance && c->counts[own - distance]) &&
           !(own + distance < SIZES && c->counts[own + distance]))
        ;
    return (float)distance / OCTAVE;
}

static void weigh_strip(float *values, const page_job *job, const ocr_strip *strip)
{
    values[EVIDENCE_SCORE] = 2 * strip->score;
    values[EVIDENCE_OVERLOOKED] = strip->score == 0;
    values[EVIDENCE_LISTED] = strip->source == OCR_STRIP_LISTING;
    values[EVIDENCE_TURNED] = ocr_dot(strip->direction, job->direction) < 0
                                  ? 1
                                  : fabsf(ocr_dot(strip->direction, ocr_across(job->direction)));
    values[EVIDENCE_FORWARD] = strip->source == OCR_STRIP_DETECTOR ? strip->forward : 0;
    values[EVIDENCE_TINY] = 2 * fmaxf(logf(LEGIBLE_HEIGHT / ocr_strip_height(strip)), 0);
    detect_ground ground = detect_ground_of(job->image, strip);
    values[EVIDENCE_BUSY_GROUND] = 2 * sqrtf(ground.variation / (ground.contrast + 1));
    values[EVIDENCE_CONTRAST] = logf((ground.contrast + 8) / USUAL_CONTRAST);
    values[EVIDENCE_SIZE] = 1;
}

evidence *evidence_gather(const page_job *job)
{
    lineup l;
    if (!lineup_build(&l, &job->strips, job->lines, job->direction))
        return NULL;
    evidence *all = calloc(job->strips.count + 1, sizeof *all);
    census c = take_census(job, &l);
    for (size_t i = 0; all && i < job->strips.count; i++) {
        if (job->lines[i].word_count == 0)
            continue;
        weigh_reading(all[i].values, &job->lines[i], &job->strips.items[i]);
        weigh_strip(all[i].values, job, &job->strips.items[i]);
        all[i].values[EVIDENCE_PAGE] = c.sure_share;
    }
    for (const lineup_box *box = l.boxes; all && box < l.boxes + l.count; box++) {
        if (job->lines[box->strip].word_count == 0)
            continue;
        float *values = all[box->strip].values;
        size_t row = lineup_row_mates(&l, box), column = lineup_column_mates(&l, box);
        values[EVIDENCE_SIZE] = size_distance(&c, box);
        values[EVIDENCE_ROW] = (float)OCR_MIN(row, MAX_ROW_MATES) / MAX_ROW_MATES;
        values[EVIDENCE_COLUMN] = (float)OCR_MIN(column, MAX_COLUMN_MATES) / MAX_COLUMN_MATES;
    }
    free(l.boxes);
    return all;
}
