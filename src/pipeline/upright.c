/* Which way is up. The detector's guess comes free; the recogniser has the last word, and is asked
 * to read both ways only where that guess is weak or reads badly. */
#include "pipeline/job.h"

#include "base/select.h"
#include "base/util.h"
#include "pipeline/evidence.h"

#include <stdlib.h>
#include <string.h>

enum { SAMPLE = 6 }; /* lines that are read both ways */
static const float MIN_ASPECT = PIPELINE_MAX_LONE_ASPECT;
static const float MIN_PAIR_ASPECT = 0.85f; /* of two figures, which the detector can be sure of */
static const float MIN_TURN_SCORE = 4;      /* fewer sure characters do not turn a page */
enum { MAX_SIGN_STRIPS = 3 };               /* one word is seen at several scales */
static const float CERTAIN = 0.99f;         /* a confidence that print seldom reaches upside down */
/* In sure characters. With it, 2 of 4,000 blurred codes of two to four characters are turned
 * wrongly. */
static const float MIN_SIGN_LEAD = 0.8f;
/* Sure lines that keep a page upright, and their share: more than a turned table's running heads.
 */
static const float MIN_UPRIGHT_LINES = 3, MIN_UPRIGHT_SHARE = 0.2f;
static const float MIN_VOTER_SCORE = 0.7f; /* below it are mostly a coarse pass's duplicates */
/* Cosines with the page's direction: 8, 37 and 53 degrees. */
static const float PARALLEL = 0.99f, ALONG = 0.8f, ACROSS = 0.6f;
static const float UPRIGHT_SLACK =
    0.03f;                            /* of a cosine: 45 degrees, and a little more, is upright */
static const float UPRIGHT_VOTES = 2; /* as many as a short word has */
static const float LONE_VOTES = 2;    /* a column of them is seen at several scales */
static const float UPRIGHT_BIAS = 2;  /* how much better a page must read upside down */
static const float SURELY_FORWARD = 0.5f; /* of a strip's `forward` */
/* Sure characters for each height of length, of which print has about two: enough to confirm a sure
 * guess, and to confirm any. */
static const float MIN_DENSITY = 0.5f, MIN_UNGUESSED_DENSITY = 1.2f;
/* Text that is upside down may pass for another script, so such words count for little against the
 * other way, and for nothing where they would turn the page. */
static const float MARKER_WEIGHT = 0.3f;
static const ocr_point QUARTERS[4] = {{1, 0}, {0, -1}, {-1, 0}, {0, 1}}; /* by rotation / 90 */

static ocr_point opposite(ocr_point direction)
{
    return (ocr_point){-direction.x, -direction.y};
}

/* The mean axis of the lines that are nearest to a direction, pointing its way. */
static ocr_point mean_axis(const ocr_strips *strips, ocr_point near, float min_cosine)
{
    ocr_point sum = {near.x / 100, near.y / 100}; /* stands in where no line is near */
    for (const ocr_strip *s = strips->items; s < strips->items + strips->count; s++) {
        float cosine = ocr_dot(s->direction, near), aspect = ocr_strip_aspect(s);
        if (fabsf(cosine) > min_cosine && aspect > MIN_ASPECT)
            sum = ocr_step(sum, s->direction, copysignf(aspect * aspect, cosine));
    }
    float size = hypotf(sum.x, sum.y);
    return (ocr_point){sum.x / size, sum.y / size};
}

/* The direction in which most of the text seems to run. */
static ocr_point guess_direction(const ocr_strips *strips)
{
    ocr_point doubled = {MIN_ASPECT, 0};
    for (const ocr_strip *s = strips->items; s < strips->items + strips->count; s++) {
        ocr_point d = s->direction, twice = {d.x * d.x - d.y * d.y, 2 * d.x * d.y};
        /* Lone figures that stand upright outvote the line that their column may pass for. */
        bool upright = d.x * s->forward > SURELY_FORWARD;
        doubled = ocr_step(doubled, twice,
                           fmaxf(ocr_strip_aspect(s) - MIN_ASPECT, upright ? LONE_VOTES : 0));
    }
    float angle = atan2f(doubled.y, doubled.x) / 2;
    ocr_point axis = mean_axis(strips, (ocr_point){cosf(angle), sinf(angle)}, ALONG);
    axis = mean_axis(strips, axis, PARALLEL);
    float votes = fabsf(axis.x) > fabsf(axis.y) ? UPRIGHT_VOTES : 0;
    for (const ocr_strip *s = strips->items; s < strips->items + strips->count; s++)
        votes += s->forward * ocr_dot(s->direction, axis) * ocr_strip_aspect(s);
    return votes < 0 ? opposite(axis) : axis;
}

static ocr_strip reversed(ocr_strip strip)
{
    ocr_strip_reverse(&strip);
    return strip;
}

/* Adds a strip, pointed along the page's direction. One that runs across it is added both
 * ways, and the better reading will win. */
static bool add_aligned(ocr_strips *strips, ocr_strip strip, ocr_point direction)
{
    const ocr_strip own = strip.forward < 0 ? reversed(strip) : strip;
    bool pair = ocr_strip_aspect(&own) > MIN_PAIR_ASPECT;
    if (ocr_dot(strip.direction, direction) < 0)
        ocr_strip_reverse(&strip);
    bool across = ocr_dot(strip.direction, direction) < ACROSS;
    float aspect = ocr_strip_aspect(&strip);
    ocr_strip other = reversed(strip);
    if (across && aspect < MIN_ASPECT) {
        other = pipeline_lone_strip(&strip, direction);
        /* Beside a chart's turned labels, the short figures on its axis do run across. */
        return ocr_strips_add(strips, &other) && (!pair || ocr_strips_add(strips, &own));
    }
    return ocr_strips_add(strips, &strip) && (!across || ocr_strips_add(strips, &other));
}

/* Other detectors' boxes do not say where a line's baseline and ascenders are. */
static bool is_exact(const page_job *job)
{
    return job->detector->map == MODEL_BANDS;
}

/* Replaces the job's strips and lines by those that the detector's give along a direction. */
static ocr_status read_along(page_job *job, const ocr_strips *found, ocr_point direction,
                             ocr_error *err)
{
    pipeline_free_lines(job, job->lines);
    job->lines = NULL;
    job->strips.count = 0;
    bool done = true;
    for (size_t i = 0; done && i < found->count; i++)
        done = add_aligned(&job->strips, found->items[i], direction);
    job->direction = pipeline_align_rows(&job->strips, direction);
    if (is_exact(job))
        done = done && pipeline_agree_heights(job) && pipeline_extend_ends(job);
    job->lines = done ? calloc(job->strips.count + 1, sizeof *job->lines) : NULL;
    if (!job->lines)
        return ocr_no_memory(err);
    return pipeline_read_strips(job, job->strips.items, job->strips.count, job->lines, err);
}

/* The longest strips that run along the direction. Returns how many. */
static size_t pick_sample(const ocr_strips *strips, ocr_point direction, ocr_ranked picked[SAMPLE])
{
    size_t count = 0;
    for (size_t i = 0; i < strips->count; i++)
        if (ocr_dot(strips->items[i].direction, direction) >= ALONG)
            count = ocr_keep_best(picked, count, SAMPLE,
                                  (ocr_ranked){i, ocr_strip_aspect(&strips->items[i])});
    return count;
}

static int quarter_of(ocr_point direction)
{
    int best = 0;
    for (int i = 1; i < 4; i++)
        if (ocr_dot(direction, QUARTERS[i]) >
            ocr_dot(direction, QUARTERS[best]) + (best ? 0 : UPRIGHT_SLACK))
            best = i;
    return best;
}

static float score_along(const ocr_line *line, ocr_point direction)
{
    return pipeline_text_score(line, quarter_of(direction) == 0 ? MARKER_WEIGHT : 0);
}

static bool is_certain(const ocr_line *line)
{
    return line->word_count > 0 && line->confidence >= CERTAIN && !evidence_has_marker(line);
}

/* Whether it has two characters or more, and one of them is none upside down. */
static bool has_one_way(const char *text)
{
    return strpbrk(text, "23457ABCDEFGJKPQRTUVYacefghijkrtvy") && text[1];
}

/* Over all strips, since the longest may be dotted rules. */
static float page_density(const page_job *job, ocr_point direction)
{
    float score = 0, length = 1;
    for (size_t i = 0; i < job->strips.count; i++) {
        score += score_along(&job->lines[i], direction);
        length += ocr_strip_aspect(&job->strips.items[i]);
    }
    return score / length;
}

/* A sign's few letters may look like others upside down, and cannot reach MIN_TURN_SCORE. */
static bool is_doubted_sign(const page_job *job)
{
    for (size_t i = 0; i < job->strips.count; i++)
        if (job->strips.count > MAX_SIGN_STRIPS || is_certain(&job->lines[i]))
            return false;
    return true;
}

/* The score of a sample of lines as they were read and, unless that is clearly right, backwards. */
static ocr_status score_both_ways(const page_job *job, ocr_point direction, float scores[2],
                                  bool *turned_sign, ocr_error *err)
{
    ocr_ranked picked[SAMPLE];
    size_t count = pick_sample(&job->strips, direction, picked);
    ocr_strip backwards[SAMPLE] = {0};
    float length = 0, votes = 0; /* in heights */
    scores[0] = scores[1] = 0;
    for (size_t i = 0; i < count && job->strips.items; i++) {
        const ocr_strip *s = &job->strips.items[picked[i].index];
        backwards[i] = reversed(*s);
        scores[0] += score_along(&job->lines[picked[i].index], direction);
        length += ocr_strip_aspect(s);
        votes += s->forward * ocr_strip_aspect(s);
    }
    float min_density = votes > SURELY_FORWARD * length ? MIN_DENSITY : MIN_UNGUESSED_DENSITY;
    scores[0] = fmaxf(scores[0], votes > 0 ? page_density(job, direction) * length : 0);
    bool level = direction.x > fabsf(direction.y), sign = level && is_doubted_sign(job);
    if (level && !sign && scores[0] >= min_density * length)
        return OCR_OK;
    ocr_line lines[SAMPLE] = {{0}};
    ocr_status status = pipeline_read_strips(job, backwards, count, lines, err);
    for (size_t i = 0; i < count; i++) {
        scores[1] += score_along(&lines[i], opposite(direction));
        *turned_sign |= sign && is_certain(&lines[i]) && has_one_way(lines[i].text);
        ocr_line_clear(&lines[i]);
    }
    *turned_sign &= scores[1] > scores[0] + MIN_SIGN_LEAD;
    return status;
}

/* A chart's turned labels may be most of its text, but its other lines show that it is upright. */
static bool has_upright_share(const page_job *job)
{
    float upright = 0, all = 0;
    for (size_t i = 0; i < job->strips.count; i++) {
        const ocr_strip *strip = &job->strips.items[i];
        if (ocr_strip_aspect(strip) > MIN_PAIR_ASPECT && strip->score >= MIN_VOTER_SCORE &&
            pipeline_is_sure(&job->lines[i]))
            all++, upright += strip->direction.x > PARALLEL;
    }
    return upright >= MIN_UPRIGHT_LINES && upright > MIN_UPRIGHT_SHARE * all;
}

static ocr_point choose_direction(const page_job *job, const ocr_strips *found, ocr_point guess,
                                  const float scores[2])
{
    int quarter = quarter_of(guess);
    if (quarter % 2 == 1 && has_upright_share(job))
        return mean_axis(found, QUARTERS[0], PARALLEL);
    float bias = quarter == 0 ? UPRIGHT_BIAS : quarter == 2 ? 1 / UPRIGHT_BIAS : 1;
    bool back = scores[1] > bias * scores[0];
    ocr_point best = back ? opposite(guess) : guess;
    if (quarter_of(best) == 0 || scores[back] >= MIN_TURN_SCORE)
        return best;
    return quarter == 0 ? guess : mean_axis(found, QUARTERS[0], ALONG);
}

ocr_status pipeline_read_upright(page_job *job, ocr_error *err)
{
    ocr_strips found = job->strips;
    job->strips = (ocr_strips){0};
    ocr_point guess = guess_direction(&found);
    float scores[2] = {0};
    bool turned_sign = false;
    ocr_status status = read_along(job, &found, guess, err);
    if (status == OCR_OK)
        status = score_both_ways(job, guess, scores, &turned_sign, err);
    ocr_point best = turned_sign ? opposite(guess) : choose_direction(job, &found, guess, scores);
    if (status == OCR_OK)
        status = pipeline_turn_lone(job, &best, err);
    if (status == OCR_OK && (best.x != guess.x || best.y != guess.y))
        status = read_along(job, &found, best, err);
    ocr_strips_clear(&found);
    if (status == OCR_OK)
        status = pipeline_turn_inverted(job, err);

    int quarter = quarter_of(best);
    ocr_point level = QUARTERS[quarter];
    job->page->rotation = 90 * quarter;
    job->page->skew =
        atan2f(ocr_dot(job->direction, ocr_across(level)), ocr_dot(job->direction, level));
    job->page->rotation_confidence =
        fabsf(scores[0] - scores[1]) / (scores[0] + scores[1] + MIN_TURN_SCORE);
    return status == OCR_OK && is_exact(job) ? pipeline_revisit(job, err) : status;
}
