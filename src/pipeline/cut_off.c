/* The top or bottom edge of a screenshot often runs through a line, and half of a letter reads as
 * another letter. Such a line is reported as unread. */
#include "pipeline/filter.h"

#include "base/util.h"
#include "image/colour.h"

/* Of the page's usual line height. With more, only the serifs or the descenders are gone. */
static const float MAX_VISIBLE = 0.75f;
/* Of a line's words. On screenshots, cut lines that still read right begin just above it. */
static const float MIN_CONFIDENCE = 0.7f;
/* With less than half left, only small print that is whole can be right, and that reads surely. */
static const float MAX_SLIVER = 0.5f, MIN_SLIVER_CONFIDENCE = 0.93f;
/* Of the edge's pixels along the line. Descenders that touch it cover less. */
static const float MIN_INKED_SHARE = 0.1f;
static const float MIN_LEVEL = 0.99f; /* the cosine with the edge */
static const float MIN_TEXT = 40;     /* in heights: a sign or a banner has no usual height */
enum { MIN_INK = 50 /* grey levels */ };

/* The mean over the text that reads well, by length. */
static float usual_height(const page_job *job)
{
    float area = 0, length = 0;
    for (size_t i = 0; i < job->strips.count; i++)
        if (pipeline_word_confidence(&job->lines[i]) >= MIN_CONFIDENCE) {
            const ocr_strip *strip = &job->strips.items[i];
            area += strip->length * ocr_strip_height(strip), length += strip->length;
        }
    return length * length > MIN_TEXT * area ? area / length : 0;
}

static float inked_share(const ocr_image *image, const ocr_strip *strip, ocr_rect rect, float y)
{
    int ground = ocr_ground_along(image, strip), inked = 0, width = (int)rect_width(rect);
    for (int x = 0; x < width; x++)
        inked += ocr_ink_at(image, (ocr_point){rect.left + (float)x, y}, ground) > MIN_INK;
    return (float)inked / (float)OCR_MAX(width, 1);
}

static bool is_cut_off(const page_job *job, size_t index, float usual)
{
    const ocr_strip *strip = &job->strips.items[index];
    ocr_rect rect = pipeline_rect_of(strip);
    float bottom = (float)job->image->height;
    float visible = fminf(rect.bottom, bottom - rect.top);
    float needed = visible < MAX_SLIVER * usual ? MIN_SLIVER_CONFIDENCE : MIN_CONFIDENCE;
    return fabsf(strip->direction.x) >= MIN_LEVEL && visible < MAX_VISIBLE * usual &&
           pipeline_word_confidence(&job->lines[index]) < needed &&
           inked_share(job->image, strip, rect, rect.bottom < bottom - rect.top ? 0 : bottom) >=
               MIN_INKED_SHARE;
}

bool filter_report_cut_off(page_job *job, bool *kept)
{
    float usual = usual_height(job);
    bool done = true;
    for (size_t i = 0; i < job->strips.count; i++) {
        kept[i] = !is_cut_off(job, i, usual);
        done = done && (kept[i] || filter_report_unread(job->page, &job->strips.items[i]));
    }
    pipeline_keep(job, kept);
    return done;
}
