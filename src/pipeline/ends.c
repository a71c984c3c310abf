/* The detector takes the underscores at the ends of a name for the blank of a form, and leaves them
 * out. A blank is longer, or goes on under the text. It also takes a minus for a rule. */
#include "pipeline/job.h"

#include "base/util.h"
#include "detect/marks.h"

#include <stdlib.h>

/* In heights. */
static const float MIN_UNDERSCORE = 0.33f, MAX_UNDERSCORES = 1.35f; /* the widths of one and two */
static const float MAX_THICKNESS = 0.2f;
static const float MIN_TOP = 0.27f,
                   MAX_BOTTOM = 0.62f; /* below the middle; the baseline is at 0.28 */
static const float MAX_GAP = 0.25f;    /* to the letter, or between underscores */
static const float CLEARANCE = 0.5f;   /* of plain ground beyond them */
static const float INSIDE = 1.4f;      /* how far into the strip ink is sought */
static const float MIN_LETTER = 0.3f;
static const float MIN_DASH = 0.2f, MAX_DASH = 1.1f, MAX_OFF_MIDDLE = 0.18f;
static const float MAX_DASH_GAP = 0.55f; /* a space, and the white beside a 1 */
static const float MIN_CONTRAST = 0.45f; /* of the letter's */
enum { SAMPLES = 40 }; /* in a height; up to that size, a dash may be one pixel thick */
static const float MIN_SCORE = 0.6f;

static bool is_low_stroke(const detect_mark *mark)
{
    return mark->top > MIN_TOP && mark->bottom < MAX_BOTTOM &&
           mark->bottom - mark->top < MAX_THICKNESS;
}

/* NULL if there is none. */
static const detect_mark *last_letter(const detect_marks *marks, float length)
{
    const detect_mark *letter = NULL;
    for (size_t i = 0; i < marks->count; i++) {
        const detect_mark *m = &marks->items[i];
        if (m->bottom - m->top > MIN_LETTER && m->top < 0 && m->bottom > 0 && m->left < length &&
            detect_mark_is_in_line(m) && (!letter || m->right > letter->right))
            letter = m;
    }
    return letter;
}

/* Where a dash after the letter ends, unless it is one of many; else -INFINITY. */
static float end_of_dash(const detect_marks *marks, const detect_mark *letter, float height)
{
    const detect_mark *dash = NULL;
    for (const detect_mark *m = marks->items; m < marks->items + marks->count; m++) {
        if (m->right <= letter->right || !detect_mark_is_in_line(m) ||
            fabsf(m->top + m->bottom) > 2 * MAX_OFF_MIDDLE)
            continue;
        bool flat = m->bottom - m->top < MAX_THICKNESS;
        float width = (m->right - m->left) / height;
        if (dash)
            return flat && m->left < dash->right + CLEARANCE * height ? -INFINITY : dash->right;
        if (!flat || width < MIN_DASH || width > MAX_DASH ||
            m->left > letter->right + MAX_DASH_GAP * height ||
            m->contrast < MIN_CONTRAST * letter->contrast)
            break;
        dash = m;
    }
    return dash ? dash->right : -INFINITY;
}

/* Where the underscores or the dash after the strip's last letter end; its length without any. */
static float end_of(const detect_marks *marks, float length, float height)
{
    const detect_mark *letter = last_letter(marks, length);
    if (!letter)
        return length;
    const detect_mark *end = marks->items + marks->count;
    /* A dash may touch the figure, so that the two are one mark. */
    float past = (letter->right - length) / height;
    length = past > MIN_DASH && past < MAX_DASH_GAP ? letter->right : length;
    length = fmaxf(length, end_of_dash(marks, letter, height));
    float reach = letter->right;
    for (const detect_mark *m = marks->items; m < end; m++) {
        if (m == letter || m->bottom < -0.5f || m->top > MAX_BOTTOM)
            continue;
        if (m->right <= letter->right && !is_low_stroke(m))
            continue;
        if (m->left > reach + CLEARANCE * height)
            break;
        if (!is_low_stroke(m) || m->left < letter->right - MAX_GAP * height ||
            m->left > reach + MAX_GAP * height || m->right - m->left < MIN_UNDERSCORE * height ||
            m->contrast < MIN_CONTRAST * letter->contrast)
            return length;
        reach = m->right;
    }
    bool few =
        reach > letter->right && reach < letter->right + (MAX_UNDERSCORES + MAX_GAP) * height;
    return few ? fmaxf(reach, length) : length;
}

static int by_left(const void *left, const void *right)
{
    const detect_mark *a = left, *b = right;
    return a->left != b->left ? OCR_ORDER(a->left, b->left) : OCR_ORDER(a->top, b->top);
}

/* Nearly all ends have no ink at all where an underscore or a dash would be. */
static bool has_ink_beyond(const ocr_image *image, const ocr_strip *strip, float end, float side)
{
    enum { PROBES = 3 };
    float height = ocr_strip_height(strip);
    for (int i = 0; i < PROBES; i++)
        if (detect_marks_cross(image, strip, end + side * height * MIN_DASH * (float)(i + 1),
                               -MAX_OFF_MIDDLE, MAX_BOTTOM))
            return true;
    return false;
}

static bool extend(const ocr_image *image, ocr_strip *strip)
{
    float height = ocr_strip_height(strip), length = strip->length;
    float inside = INSIDE * height, outside = (MAX_UNDERSCORES + MAX_GAP + CLEARANCE) * height;
    detect_marks before = {0}, after = {0};
    bool done = (!has_ink_beyond(image, strip, 0, -1) ||
                 detect_marks_find_finely(&before, image, strip, -outside, inside, SAMPLES)) &&
                (!has_ink_beyond(image, strip, length, 1) ||
                 detect_marks_find_finely(&after, image, strip, length - inside, length + outside,
                                          SAMPLES));
    if (done && (before.count || after.count)) {
        /* The start is an end in the mirror. */
        for (size_t i = 0; i < before.count; i++) {
            detect_mark *m = &before.items[i];
            *m = (detect_mark){-m->right,   -m->left,  m->top,    m->bottom,
                               m->contrast, m->pieces, m->hollow, -m->peak};
        }
        if (before.count)
            qsort(before.items, before.count, sizeof *before.items, by_left);
        float from = -end_of(&before, 0, height), to = end_of(&after, length, height);
        if (to - from > length)
            *strip = ocr_strip_part(strip, from, to);
    }
    free(before.items);
    free(after.items);
    return done;
}

bool pipeline_extend_ends(page_job *job)
{
    bool done = true;
    for (size_t i = 0; done && i < job->strips.count; i++)
        done = job->strips.items[i].score < MIN_SCORE || extend(job->image, &job->strips.items[i]);
    return done;
}
