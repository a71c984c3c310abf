/* Lines that the detector is sure of and the recogniser makes nothing of: handwriting, or a script
 * that it has no marker for. They must not vanish without a sign. */
#include "pipeline/filter.h"

#include "base/util.h"
#include "detect/marks.h"
#include "detect/overlap.h"

#include <stdlib.h>

static const float MIN_SCORE = 0.75f;       /* clutter stays below */
static const float MIN_SURE_CHARACTERS = 8; /* and reads as fewer */
static const float MIN_ASPECT = 5;
/* Pixels. Lower strips may be texture or a picture of a page, and count only by their characters.
 */
static const float MIN_HEIGHT = 10;
static const float MIN_LEVEL = 0.99f;  /* the cosine with the page's direction */
static const float MAX_OVERLAP = 0.2f; /* with a kept line, which then stands for both */
/* Letters are this high, in heights, and fill this share of a line. A row of stars does not. */
static const float MIN_LETTER = 0.45f, MIN_FILL = 0.4f;
/* Over a page, in heights and as a share of what was read. Less is a signature or a stamp. */
static const float MIN_LENGTH = 20, MIN_SHARE = 0.05f;
static const float MIN_LONE_LENGTH = 8; /* where nothing else was read: a few words */

static bool is_plainly_a_line(const page_job *job, size_t index)
{
    const ocr_strip *strip = &job->strips.items[index];
    return strip->source == OCR_STRIP_DETECTOR &&
           ((strip->score >= MIN_SCORE && ocr_strip_height(strip) >= MIN_HEIGHT) ||
            pipeline_text_score(&job->lines[index], 1) >= MIN_SURE_CHARACTERS) &&
           ocr_strip_aspect(strip) >= MIN_ASPECT &&
           fabsf(ocr_dot(strip->direction, job->direction)) >= MIN_LEVEL;
}

bool filter_find_illegible(const page_job *job, const bool *kept, ocr_strips *out)
{
    for (size_t i = 0; i < job->strips.count; i++)
        if (!kept[i] && is_plainly_a_line(job, i) && !ocr_strips_add(out, &job->strips.items[i]))
            return false;
    return true;
}

static bool overlaps_any(const ocr_strip *strip, const ocr_strip *others, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (detect_overlap(strip, &others[i], DETECT_OF_SMALLER) > MAX_OVERLAP)
            return true;
    return false;
}

static bool measure_letters(const ocr_image *image, const ocr_strip *strip, float *share)
{
    detect_marks marks;
    if (!detect_marks_find(&marks, image, strip, 0, strip->length))
        return false;
    *share = 0;
    for (const detect_mark *m = marks.items; m < marks.items + marks.count; m++)
        if (m->bottom - m->top > MIN_LETTER)
            *share += (m->right - m->left) / strip->length;
    free(marks.items);
    return true;
}

bool filter_report_unread(ocr_page *page, const ocr_strip *strip)
{
    return ocr_page_add_unread(page, "Zzzz", ocr_strip_quad(strip, 0, strip->length));
}

bool filter_report_illegible(page_job *job, ocr_strips *dropped)
{
    size_t count = 0;
    float length = 0, read = 0;
    for (size_t i = 0; i < dropped->count; i++) {
        const ocr_strip *strip = &dropped->items[i];
        float share;
        if (overlaps_any(strip, job->strips.items, job->strips.count) ||
            overlaps_any(strip, dropped->items, count))
            continue;
        if (!measure_letters(job->image, strip, &share))
            return false;
        if (share >= MIN_FILL) {
            length += ocr_strip_aspect(strip);
            dropped->items[count++] = *strip;
        }
    }
    for (size_t i = 0; i < job->strips.count; i++)
        read += ocr_strip_aspect(&job->strips.items[i]);
    if (length < (read > 0 ? fmaxf(MIN_LENGTH, MIN_SHARE * read) : MIN_LONE_LENGTH))
        count = 0;
    dropped->count = count;
    for (size_t i = 0; i < count; i++)
        if (!filter_report_unread(job->page, &dropped->items[i]))
            return false;
    return true;
}
