/* A formula's fractions, limits and indices do not lie on one line, so the detector breaks it, and
 * the filter drops pieces with the clutter. Its ink is followed from the pieces that show it to be
 * one, and the signs that no kept line covers are reported as unread. */
#include "pipeline/filter.h"

#include "base/utf8.h"
#include "base/util.h"
#include "detect/marks.h"

#include <stdlib.h>
#include <string.h>

/* All chosen on rendered pages of statistics papers, whose formulas are to be reported and whose
 * plots are not. */
static const float MIN_SCORE = 0.5f;
static const float MIN_LEVEL = 0.97f; /* the cosine with the page's direction */
static const float MAX_BUSY_GROUND = 0.75f;
static const float MAX_PLAIN_SHAPES = 0.6f; /* a plot's points read as rings and crosses */
static const float MAX_DISTANCE = 5;        /* above or below an equation, in its heights */
/* In a piece's heights: that of a fraction, and how far beside the piece signs are sought. */
static const float TALL = 2, REACH = 20, MAX_GAP = 1.2f;
/* Likewise. A sign is larger than a comma, and neither a rule nor a picture. */
static const float MIN_SIGN = 0.35f, MAX_SIGN = 2.5f, MIN_SIGN_WIDTH = 0.2f;
static const float MARGINS = 0.5f; /* both together, for the hairlines that marks leave out */

/* Where the first one starts, or NULL. A rule of equals signs has none. */
static const char *find_relation(const ocr_line *line)
{
    static const char *const RELATIONS[] = {"=", "≤", "≥", "≈", "≠", "≡", "∈"};
    const char *at = NULL;
    for (size_t i = 0; !at && line->word_count > 0 && i < OCR_COUNT(RELATIONS); i++)
        at = strstr(line->text, RELATIONS[i]);
    return at && !strstr(at, "==") ? at : NULL;
}

static bool lacks_a_side(const ocr_line *line)
{
    const char *at = find_relation(line);
    return at && (at == line->text || ocr_utf8_length(at) == 1);
}

static bool is_near_any(const page_job *job, const ocr_strip *strip, const ocr_strips *others)
{
    ocr_point centre = ocr_strip_centre(strip), down = ocr_across(job->direction);
    for (const ocr_strip *other = others->items; other < others->items + others->count; other++)
        if (fabsf(ocr_dot(ocr_minus(ocr_strip_centre(other), centre), down)) <=
            MAX_DISTANCE * ocr_strip_height(other))
            return true;
    return false;
}

static bool is_level_print(const page_job *job, size_t index, const evidence *e)
{
    const ocr_strip *strip = &job->strips.items[index];
    return job->lines[index].word_count > 0 && strip->source != OCR_STRIP_LISTING &&
           strip->score >= MIN_SCORE && ocr_dot(strip->direction, job->direction) >= MIN_LEVEL &&
           e->values[EVIDENCE_BUSY_GROUND] <= MAX_BUSY_GROUND;
}

/* A signature or a logo is dropped too, but has no equation beside it. */
bool filter_find_formulas(const page_job *job, const bool *kept, const evidence *all,
                          ocr_strips *out)
{
    const ocr_strip *strips = job->strips.items;
    ocr_strips equations = {0};
    bool done = true;
    for (size_t i = 0; done && i < job->strips.count; i++)
        done = !find_relation(&job->lines[i]) || ocr_strips_add(&equations, &strips[i]);
    for (size_t i = 0; done && equations.count > 0 && i < job->strips.count; i++) {
        bool piece = kept[i] ? lacks_a_side(&job->lines[i])
                             : all[i].values[EVIDENCE_PLAIN_SHAPES] <= MAX_PLAIN_SHAPES &&
                                   ocr_strip_aspect(&strips[i]) >= 1 &&
                                   is_near_any(job, &strips[i], &equations);
        if (piece && is_level_print(job, i, &all[i]))
            done = ocr_strips_add(out, &strips[i]);
    }
    ocr_strips_clear(&equations);
    return done;
}

static bool covers(const ocr_strip *strip, ocr_point p)
{
    float along = ocr_strip_along(strip, p);
    if (along < 0 || along > strip->length)
        return false;
    ocr_section cut = ocr_strip_section(strip, along);
    return fabsf(ocr_dot(ocr_minus(p, cut.middle), cut.down)) <= ocr_dot(cut.down, cut.down) / 2;
}

static bool any_covers(const ocr_strips *strips, ocr_point p)
{
    for (size_t i = 0; i < strips->count; i++)
        if (covers(&strips->items[i], p))
            return true;
    return false;
}

static ocr_point centre_of(const ocr_strip *band, const detect_mark *mark)
{
    ocr_section cut = ocr_strip_section(band, (mark->left + mark->right) / 2);
    return ocr_step(cut.middle, cut.down, (mark->top + mark->bottom) / 2);
}

static bool is_sign(const detect_mark *mark, float height)
{
    float tall = (mark->bottom - mark->top) * TALL, wide = (mark->right - mark->left) / height;
    return tall >= MIN_SIGN && wide >= MIN_SIGN_WIDTH && fmaxf(tall, wide) <= MAX_SIGN &&
           fabsf(mark->top + mark->bottom) < 1;
}

/* Those that reach a band's own length over no wide gap. */
static detect_marks joined_marks(detect_marks all, float length, float max_gap)
{
    detect_mark *first = all.items, *next = first;
    for (float right = -INFINITY; next < all.items + all.count; next++) {
        if (next->left > right + max_gap) {
            if (next->left > length)
                break;
            first = right < 0 ? next : first;
        }
        right = fmaxf(right, next->right);
    }
    return (detect_marks){first, (size_t)(next - first)};
}

/* The box around the signs by a piece that are neither kept nor reported, or one of no length.
 * False without memory. */
static bool find_lost_signs(const page_job *job, const ocr_strip *piece, const ocr_strips *reported,
                            ocr_strip *out)
{
    float height = ocr_strip_height(piece);
    ocr_strip band =
        ocr_strip_straight(ocr_strip_centre(piece), job->direction, piece->length, TALL * height);
    detect_marks all;
    if (!detect_marks_find_finely(&all, job->image, &band, -REACH * height,
                                  band.length + REACH * height, 2 * DETECT_MARK_SAMPLES))
        return false;
    detect_marks marks = joined_marks(all, band.length, MAX_GAP * height);
    detect_mark lost = {.left = INFINITY, .right = -INFINITY, .top = INFINITY, .bottom = -INFINITY};
    for (const detect_mark *m = marks.items; m < marks.items + marks.count; m++) {
        ocr_point centre = centre_of(&band, m);
        if (is_sign(m, height) && !any_covers(&job->strips, centre) &&
            !any_covers(reported, centre))
            detect_mark_join(&lost, m);
    }
    free(all.items);
    *out = (ocr_strip){0};
    if (lost.pieces > 0)
        *out = ocr_strip_straight(centre_of(&band, &lost), band.direction,
                                  lost.right - lost.left + MARGINS * height,
                                  ((lost.bottom - lost.top) * TALL + MARGINS) * height);
    return true;
}

bool filter_report_formulas(page_job *job, const ocr_strips *pieces, ocr_strips *reported)
{
    for (size_t i = 0; i < pieces->count; i++) {
        ocr_strip lost;
        if (!find_lost_signs(job, &pieces->items[i], reported, &lost))
            return false;
        if (lost.length > 0 &&
            !(filter_report_unread(job->page, &lost) && ocr_strips_add(reported, &lost)))
            return false;
    }
    return true;
}
