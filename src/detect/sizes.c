#include "detect/sizes.h"

#include "detect/marks.h"

#include <stdlib.h>

/* In the strip's heights: the probe in which ink is sought, how far its middle lies above the
 * strip's, and how far it reaches past each end. That shows letters four times as high. */
static const float PROBE = 3.3f, RISE = 0.8f, BEYOND = 5;
static const float ABOVE = 0.6f; /* its middle, where only larger letters reach */
enum { SAMPLES = 112 };          /* in the probe's height */
enum { MAX_WIDENINGS = 4 };      /* while ink runs on past the strip; more is no line's */
/* In the strip's heights: the band below its middle that a letter of any size touches, the least
 * letter, and the widest gap to ink past the strip's ends. */
static const float BAND_TOP = -0.15f, BAND_BOTTOM = 0.3f, MIN_LETTER = 0.11f, MAX_GAP = 1;
/* Of the highest letter, which a word in a smaller size stays below. In one font, small letters
 * have 0.7 of a capital's height. */
static const float MAX_SMALL = 0.56f;
static const float MIN_SPACE = 0.35f;   /* of the lower of the two letters beside it */
static const float LINE_HEIGHT = 1.35f; /* over that of its highest letters */
static const float MARGIN = 0.35f;      /* of a box, in the highest letter's heights */

static float height_of(const detect_mark *mark)
{
    return mark->bottom - mark->top;
}

/* Leaves the letters of the strip's line, in the image's pixels. */
static void keep_letters(detect_marks *marks, const ocr_strip *probe, const ocr_strip *strip)
{
    float height = ocr_strip_height(strip), unit = ocr_strip_height(probe);
    size_t count = 0;
    for (size_t i = 0; i < marks->count; i++) {
        detect_mark m = marks->items[i];
        bool whole = OCR_MAX(-m.top, m.bottom) < DETECT_MARK_REACH - 1.0f / SAMPLES && m.left > 0 &&
                     m.right < probe->length;
        m.left += probe->origin.x, m.right += probe->origin.x;
        m.top = probe->origin.y + m.top * unit, m.bottom = probe->origin.y + m.bottom * unit;
        float along = OCR_CLAMP((m.left + m.right) / 2 - strip->origin.x, 0, strip->length);
        float middle = ocr_strip_section(strip, along).middle.y;
        if (whole && height_of(&m) > MIN_LETTER * height && m.top < middle + BAND_BOTTOM * height &&
            m.bottom > middle + BAND_TOP * height)
            marks->items[count++] = m;
    }
    marks->count = count;
}

/* Leaves the letters on the strip, and those that run on from its ends. */
static detect_marks joined_to(detect_marks marks, const ocr_strip *strip)
{
    float left = strip->origin.x, right = left + strip->length;
    float gap = MAX_GAP * ocr_strip_height(strip);
    size_t first = marks.count, end = 0;
    for (; first > 0 && marks.items[first - 1].right > left - gap; first--)
        left = fminf(left, marks.items[first - 1].left);
    for (; end < marks.count && marks.items[end].left < right + gap; end++)
        right = fmaxf(right, marks.items[end].right);
    return (detect_marks){marks.items + first, end > first ? end - first : 0};
}

/* The word that begins at *next, which moves past it. */
static detect_size_run next_word(const detect_marks *letters, size_t *next)
{
    detect_size_run word = {.ink = OCR_NO_RECT};
    float before = 0, highest = 0;
    size_t first = *next;
    for (; *next < letters->count; ++*next) {
        const detect_mark *m = &letters->items[*next];
        if (*next > first && m->left - word.ink.right > MIN_SPACE * fminf(before, height_of(m)))
            break;
        word.ink = rect_union(word.ink, (ocr_rect){m->left, m->top, m->right, m->bottom});
        highest = fmaxf(highest, before = height_of(m));
    }
    word.height = LINE_HEIGHT * highest;
    word.lone = rect_width(word.ink) < 1.2f * highest; /* a point is round */
    return word;
}

static void join(detect_size_run *run, const detect_size_run *word)
{
    run->ink = rect_union(run->ink, word->ink);
    run->height = fmaxf(run->height, word->height);
    run->lone = false;
}

/* Joins the words of one size, and a point or comma to the large figures around it. Leaves no runs
 * where there are too many. */
static void group(detect_size_runs *out, const detect_marks *letters, float max_small)
{
    detect_size_run *runs = out->items;
    size_t count = out->count = 0;
    for (size_t next = 0; next < letters->count;) {
        detect_size_run word = next_word(letters, &next);
        bool large = word.height > max_small;
        word.lone &= !large;
        count -= large && count > 1 && runs[count - 1].lone;
        if (count > 0 && large == (runs[count - 1].height > max_small))
            join(&runs[count - 1], &word);
        else if (count < DETECT_MAX_SIZE_RUNS)
            runs[count++] = word;
        else
            return;
    }
    size_t words = 0;
    for (size_t i = 0; i < count; i++)
        words += !runs[i].lone;
    out->count = words > 1 ? count : 0;
}

static void make_boxes(detect_size_runs *runs, float margin)
{
    ocr_rect all = OCR_NO_RECT;
    for (size_t i = 0; i < runs->count; i++)
        all = rect_union(all, runs->items[i].ink);
    for (size_t i = 0; i < runs->count; i++) {
        detect_size_run *run = &runs->items[i];
        run->box = rect_grow(all, margin);
        if (i > 0)
            run->box.left = (run[-1].ink.right + run->ink.left) / 2;
        if (i + 1 < runs->count)
            run->box.right = (run->ink.right + run[1].ink.left) / 2;
    }
}

/* Sets `letters` to some of `marks`, which the caller frees. */
static bool find_letters(detect_marks *marks, detect_marks *letters, const ocr_image *image,
                         const ocr_strip *strip)
{
    float height = ocr_strip_height(strip), y = ocr_strip_centre(strip).y - RISE * height;
    float left = strip->origin.x, right = left + strip->length;
    for (int widened = 0;; widened++) {
        ocr_strip probe = ocr_strip_straight((ocr_point){(left + right) / 2, y}, (ocr_point){1, 0},
                                             right - left + 2 * BEYOND * height, PROBE * height);
        if (!detect_marks_find_finely(marks, image, &probe, 0, probe.length, SAMPLES))
            return false;
        keep_letters(marks, &probe, strip);
        *letters = joined_to(*marks, strip);
        if (letters->count == 0)
            return true;
        float first = letters->items->left, last = letters->items[letters->count - 1].right;
        if (first > left - height / 2 && last < right + height / 2)
            return true;
        if (widened == MAX_WIDENINGS) {
            letters->count = 0;
            return true;
        }
        left = fminf(left, first), right = fmaxf(right, last);
        free(marks->items);
    }
}

bool detect_size_runs_find(detect_size_runs *out, const ocr_image *image, const ocr_strip *strip)
{
    detect_marks marks, letters;
    if (!find_letters(&marks, &letters, image, strip))
        return false;
    float highest = 0;
    for (size_t i = 0; i < letters.count; i++)
        highest = fmaxf(highest, height_of(&letters.items[i]));
    group(out, &letters, MAX_SMALL * LINE_HEIGHT * highest);
    make_boxes(out, MARGIN * highest);
    free(marks.items);
    return true;
}

bool detect_has_ink_above(const ocr_image *image, const ocr_strip *strip)
{
    float height = ocr_strip_height(strip);
    ocr_point middle = ocr_strip_centre(strip);
    int pieces = (int)(ocr_strip_aspect(strip) / 2 + BEYOND);
    /* Upright strips, whose cuts run level, each over two heights. */
    for (int i = 0; i < pieces; i++) {
        ocr_point place = {middle.x + (float)(2 * i + 1 - pieces) * height,
                           middle.y - ABOVE * height};
        ocr_strip upright = ocr_strip_straight(place, (ocr_point){0, 1}, 1, 2 * height);
        if (detect_marks_cross(image, &upright, 0.5f, -0.5f, 0.5f))
            return true;
    }
    return false;
}
