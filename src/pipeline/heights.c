/* The detector guesses a line's height from the few letters that it sees at once. It takes small
 * Cyrillic letters, which look like capitals, for capitals, and cannot tell a lone "0" from an "o".
 * The lines around one know better. */
#include "pipeline/lineup.h"

#include "base/util.h"
#include "detect/marks.h"

#include <stdlib.h>

enum { SAMPLE = 12, MAX_LETTERS = 128, MIN_LETTERS = 4, MIN_TALL_LETTERS = 2 };
/* In pixels. The letters of lower lines run into each other. */
static const float MIN_MEASURED_HEIGHT = 14;
static const float INK_SPREAD = 0.3f; /* pixels by which a mark is higher than its letter */
/* In heights. */
static const float MIN_MEASURED_LENGTH = 2, MAX_MEASURED_LENGTH = 16;
static const float MIN_LETTER = 0.28f;       /* small letters have 0.45, and punctuation 0.2 */
static const float MAX_OFF_BASELINE = 0.08f; /* overshoot, and a pixel of rounding */
static const float PARAGRAPH_REACH = 8, NEIGHBOUR_REACH = 2.5f;
static const float MAX_LONE_LENGTH = 1.5f; /* two characters: too few to show their height */
static const float MAX_CAPITAL_ERROR = 0.14f, MAX_SHIFT = 0.12f;
static const float MIN_LEADING = 0.85f;       /* type that is set solid has about 1 */
static const float ASCENTS_PER_HEIGHT = 1.4f; /* as the networks were trained */
/* Over the x-height: tall letters have 1.3 to 1.6, and "t" about 1.25. */
static const float MIN_TALL = 1.26f, MAX_TALL = 1.7f;
static const float MIN_OF_TALLEST = 0.88f; /* capitals reach this, and a "t" does not */
static const float MAX_X_RATIO = 1.12f, MAX_NEIGHBOUR_X_RATIO = 1.08f; /* for a pixel's rounding */
/* Of the measured height to the detector's. The recogniser is trained for errors of 7%. */
static const float MIN_RAISE = 1.07f, MAX_RAISE = 1.45f;
static const float MIN_DIP = 1.15f; /* of a strip's greatest height to its least */

/* What the ink of a line shows, in pixels. All zero where it shows too little. */
typedef struct {
    float baseline; /* below the strip's middle */
    float x_height; /* or the height of capitals, if there are no others */
    float ascents;  /* the sum over its tall letters */
    int tall;
} type_size;

static int ascending(const void *left, const void *right)
{
    return OCR_ORDER(*(const float *)left, *(const float *)right);
}

static type_size size_of(const detect_marks *marks, float height)
{
    float values[MAX_LETTERS];
    size_t letters = 0, standing = 0;
    const detect_mark *end = marks->items + marks->count;
    for (const detect_mark *m = marks->items; m < end && letters < MAX_LETTERS; m++)
        if (m->bottom - m->top > MIN_LETTER)
            values[letters++] = m->bottom;
    if (letters < MIN_LETTERS)
        return (type_size){0};
    qsort(values, letters, sizeof *values, ascending);
    float baseline = values[letters * 2 / 5]; /* below the median, for the descenders */
    for (const detect_mark *m = marks->items; m < end && standing < MAX_LETTERS; m++)
        if (m->bottom - m->top > MIN_LETTER && fabsf(m->bottom - baseline) < MAX_OFF_BASELINE)
            values[standing++] = (m->bottom - m->top) * height - INK_SPREAD;
    if (standing < MIN_LETTERS || 5 * standing < 3 * letters)
        return (type_size){0};
    qsort(values, standing, sizeof *values, ascending);
    type_size size = {.baseline = baseline * height - INK_SPREAD / 2,
                      .x_height = values[standing / 3]};
    while (standing > 0 && values[standing - 1] > MAX_TALL * size.x_height)
        standing--;
    for (size_t i = 0; i < standing; i++)
        if (values[i] > fmaxf(MIN_TALL * size.x_height, MIN_OF_TALLEST * values[standing - 1])) {
            size.ascents += values[i];
            size.tall++;
        }
    return size;
}

static bool is_measurable(const lineup_box *box)
{
    return box->height >= MIN_MEASURED_HEIGHT &&
           box->right - box->left >= MIN_MEASURED_LENGTH * box->height;
}

static bool measure_part(const page_job *job, const lineup_box *box, float from, float to,
                         type_size *size)
{
    detect_marks marks;
    if (!detect_marks_find(&marks, job->image, &job->strips.items[box->strip], from, to))
        return false;
    *size = size_of(&marks, box->height);
    free(marks.items);
    return true;
}

static bool measure(const page_job *job, const lineup_box *box, type_size *size)
{
    float length = job->strips.items[box->strip].length;
    return measure_part(job, box, 0, fminf(length, MAX_MEASURED_LENGTH * box->height), size);
}

/* Along a stretch with no tall letter, a strip may sink to the height of the small ones. It is
 * raised there if the letters of its two halves are of one size, as in perspective they are not. */
static bool fill_dips(page_job *job, const lineup_box *box)
{
    ocr_strip *strip = &job->strips.items[box->strip];
    float low = INFINITY, high = 0;
    for (int i = 0; i < OCR_KNOTS; i++)
        low = fminf(low, strip->height[i]), high = fmaxf(high, strip->height[i]);
    if (high < MIN_DIP * low || !is_measurable(box))
        return true;
    type_size a, b;
    if (!measure_part(job, box, 0, strip->length / 2, &a) ||
        !measure_part(job, box, strip->length / 2, strip->length, &b))
        return false;
    if (a.tall + b.tall == 0 ||
        fmaxf(a.x_height, b.x_height) > MAX_X_RATIO * fminf(a.x_height, b.x_height))
        return true;
    float height =
        fminf(ASCENTS_PER_HEIGHT * (a.ascents + b.ascents) / (float)(a.tall + b.tall), high);
    for (int i = 0; i < OCR_KNOTS; i++)
        if (height > strip->height[i]) {
            strip->drop[i] -= (OCR_BASELINE - 0.5f) * (height - strip->height[i]);
            strip->height[i] = height;
        }
    return true;
}

/* The height that the tall letters of a line and of its like nearby give it; 0 without any. */
static float paragraph_height(const lineup *l, const type_size *sizes, size_t index)
{
    const lineup_box *box = &l->boxes[index];
    float ascents = 0, own = sizes[index].x_height;
    int tall = 0;
    /* A line with no tall letter may be in capitals, as high as the small letters of a heading. */
    bool mixed = sizes[index].tall > 0;
    float reach = mixed ? PARAGRAPH_REACH : NEIGHBOUR_REACH;
    float ratio = mixed ? MAX_X_RATIO : MAX_NEIGHBOUR_X_RATIO;
    lineup_range near = lineup_near(l, box->middle, reach * box->height);
    for (const lineup_box *other = near.first; other < near.end; other++) {
        const type_size *size = &sizes[other - l->boxes];
        if (size->x_height < ratio * own && own < ratio * size->x_height &&
            lineup_overlap(box, other) > 0) {
            ascents += size->ascents;
            tall += size->tall;
        }
    }
    return tall >= MIN_TALL_LETTERS ? ASCENTS_PER_HEIGHT * ascents / (float)tall : 0;
}

/* Capitals that touch a stamp or the next row look like small letters among tall ones. */
static bool has_room(const lineup *l, const lineup_box *box, float height)
{
    for (lineup_range r = lineup_near(l, box->middle, MIN_LEADING * height); r.first < r.end;
         r.first++)
        if (r.first->sure && lineup_overlap(box, r.first) > 0 &&
            fabsf(r.first->middle - box->middle) > box->height / 2)
            return false;
    return true;
}

static void raise_strip(ocr_strip *strip, float height, float baseline)
{
    float factor = height / ocr_strip_height(strip);
    for (int i = 0; i < OCR_KNOTS; i++) {
        strip->height[i] *= factor;
        strip->drop[i] += baseline - (OCR_BASELINE - 0.5f) * height;
    }
}

/* Most pages have no line that is too low, which a sample shows at little cost. */
static bool sample_lines(const page_job *job, const lineup *l, bool *any_low)
{
    size_t count = 0, next = 0;
    for (size_t i = 0; i < l->count; i++)
        count += is_measurable(&l->boxes[i]);
    *any_low = count <= SAMPLE;
    for (const lineup_box *box = l->boxes; box < l->boxes + l->count && !*any_low; box++) {
        type_size size;
        if (!is_measurable(box) || next++ % (count / SAMPLE + 1))
            continue;
        if (!measure(job, box, &size))
            return false;
        *any_low = ASCENTS_PER_HEIGHT * size.ascents > MIN_RAISE * box->height * (float)size.tall;
    }
    return true;
}

static bool raise_low_lines(page_job *job, lineup *l)
{
    type_size *sizes = calloc(l->count + 1, sizeof *sizes);
    bool any_low = false, done = sizes && sample_lines(job, l, &any_low);
    for (size_t i = 0; done && any_low && i < l->count; i++)
        done = !is_measurable(&l->boxes[i]) || measure(job, &l->boxes[i], &sizes[i]);
    for (size_t i = 0; done && i < l->count; i++) {
        lineup_box *box = &l->boxes[i];
        float height = sizes[i].x_height > 0 ? paragraph_height(l, sizes, i) : 0;
        if (height > MIN_RAISE * box->height && height < MAX_RAISE * box->height &&
            has_room(l, box, height)) {
            raise_strip(&job->strips.items[box->strip], height, sizes[i].baseline);
            box->height = height;
        }
    }
    free(sizes);
    return done;
}

/* The longest sure strip of a row, if it is long enough to show its height. */
static const lineup_box *row_model(const lineup *l, const lineup_box *box)
{
    const lineup_box *model = NULL;
    float longest = MAX_LONE_LENGTH * box->height;
    for (lineup_range r = lineup_row_range(l, box); r.first < r.end; r.first++)
        if (r.first->sure && lineup_share_row(box, r.first) &&
            r.first->right - r.first->left > longest) {
            model = r.first;
            longest = model->right - model->left;
        }
    return model;
}

/* Gives a short strip the height of its row, if its ink is as high as that row's capitals. */
static bool fit_to_row(page_job *job, const lineup *l, const lineup_box *box)
{
    const lineup_box *model = row_model(l, box);
    if (!model)
        return true;
    lineup_box fitted = *box;
    fitted.height = model->height;
    ocr_strip strip = lineup_strip_of(l, &fitted), *old = &job->strips.items[box->strip];
    detect_marks marks;
    if (!detect_marks_find(&marks, job->image, &strip, 0, strip.length))
        return false;
    float baseline = 0;
    int capitals = 0;
    for (const detect_mark *m = marks.items; m < marks.items + marks.count; m++) {
        float ascent = ASCENTS_PER_HEIGHT * (m->bottom - m->top - INK_SPREAD / model->height);
        if (fabsf(ascent - 1) < MAX_CAPITAL_ERROR && detect_mark_is_in_line(m)) {
            baseline += m->bottom * model->height - INK_SPREAD / 2;
            capitals++;
        }
    }
    free(marks.items);
    if (capitals == 0)
        return true;
    fitted.middle += baseline / (float)capitals - (OCR_BASELINE - 0.5f) * model->height;
    /* Otherwise the mark has a descender, or the row is another. */
    if (fabsf(fitted.middle - box->middle) < MAX_SHIFT * model->height) {
        strip = lineup_strip_of(l, &fitted);
        strip.score = old->score;
        strip.forward = old->forward;
        *old = strip;
    }
    return true;
}

bool pipeline_agree_heights(page_job *job)
{
    lineup l;
    if (!lineup_build(&l, &job->strips, NULL, job->direction))
        return false;
    bool done = raise_low_lines(job, &l);
    for (const lineup_box *box = l.boxes; done && box < l.boxes + l.count; box++)
        if (box->right - box->left < MAX_LONE_LENGTH * box->height)
            done = fit_to_row(job, &l, box);
        else
            done = fill_dips(job, box);
    free(l.boxes);
    return done;
}
