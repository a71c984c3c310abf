/* The top or bottom edge of a screenshot often runs through a line, and half of a letter reads as
 * another letter. Such a line, or its doubted words, are reported as unread. */
#include "pipeline/filter.h"

#include "base/util.h"
#include "image/colour.h"
#include "pipeline/evidence.h"

/* Of the page's usual line height. With more, only the serifs or the descenders are gone. */
static const float MAX_VISIBLE = 0.75f;
/* Of a line's words. On screenshots, cut lines that still read right begin just above it. */
static const float MIN_CONFIDENCE = 0.7f;
/* A line that is kept, with less than this left, loses its doubted words. On drawn screenshots half
 * of those are wrong: a y without its tail reads as v. */
static const float MAX_CLIPPED = 0.8f;
/* With less than half left, only small print that is whole can be right, and that reads surely. */
static const float MAX_SLIVER = 0.5f, MIN_SLIVER_CONFIDENCE = 0.93f;
/* Of the words. Where more are doubted, the sure ones are often wrong too. */
static const float MAX_DOUBTED = 0.4f;
/* Of the edge's pixels along the line. Descenders that touch it cover less. */
static const float MIN_INKED_SHARE = 0.1f;
static const float PIECE_REACH = 3;   /* in heights: past a space, and over a short word */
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

/* The share of the usual height that is left of a line that the edge runs through; else 1. */
static float visible_share(const page_job *job, const ocr_strip *strip, float usual)
{
    ocr_rect rect = pipeline_rect_of(strip);
    float bottom = (float)job->image->height, visible = fminf(rect.bottom, bottom - rect.top);
    bool cut = fabsf(strip->direction.x) >= MIN_LEVEL && visible < MAX_CLIPPED * usual &&
               inked_share(job->image, strip, rect, rect.bottom < bottom - rect.top ? 0 : bottom) >=
                   MIN_INKED_SHARE;
    return cut ? visible / usual : 1;
}

static float doubted_share(const ocr_line *line)
{
    size_t doubted = 0;
    for (size_t i = 0; i < line->word_count; i++)
        doubted += line->words[i].confidence < MIN_CONFIDENCE;
    return (float)doubted / (float)line->word_count;
}

/* A piece of a line whose other pieces are lost must be as sure as a sliver. */
static bool is_lost(const ocr_line *line, float visible, bool beside_lost)
{
    float needed = visible < MAX_SLIVER || beside_lost ? MIN_SLIVER_CONFIDENCE : MIN_CONFIDENCE;
    return visible < MAX_VISIBLE &&
           (pipeline_word_confidence(line) < needed || doubted_share(line) > MAX_DOUBTED);
}

static bool is_low(const page_job *job, const ocr_strip *strip)
{
    ocr_rect rect = pipeline_rect_of(strip);
    return rect.top + rect.bottom > (float)job->image->height;
}

/* Whether the cut line's ink goes on past a strip, where the detector has given it up. */
static bool is_piece(const page_job *job, const ocr_strip *strip)
{
    ocr_rect rect = pipeline_rect_of(strip);
    float reach = PIECE_REACH * ocr_strip_height(strip);
    float edge = is_low(job, strip) ? (float)job->image->height : 0;
    ocr_rect before = {.left = fmaxf(rect.left - reach, 0), .right = rect.left};
    ocr_rect after = {.left = rect.right,
                      .right = fminf(rect.right + reach, (float)job->image->width)};
    return fmaxf(inked_share(job->image, strip, before, edge),
                 inked_share(job->image, strip, after, edge)) >= MIN_INKED_SHARE;
}

/* Reports each run of doubted words, and takes it out of the line. */
static bool withdraw_doubted(ocr_page *page, const ocr_strip *strip, ocr_line *line)
{
    size_t count = line->word_count;
    for (size_t end = count, first; end > 0; end = first - (first == end)) {
        for (first = end; first > 0 && line->words[first - 1].confidence < MIN_CONFIDENCE;)
            first--;
        if (first == end)
            continue;
        ocr_quad quad = ocr_quad_between(&line->words[first].quad, &line->words[end - 1].quad);
        ocr_strip part = ocr_strip_under(strip, &quad);
        if (!filter_report_unread(page, &part))
            return false;
        ocr_line_remove_words(line, first, end);
    }
    if (line->word_count == count || line->word_count == 0)
        return true;
    line->quad = ocr_quad_between(&line->words->quad, &line->words[line->word_count - 1].quad);
    return ocr_line_join_words(line);
}

bool filter_report_cut_off(page_job *job, bool *kept)
{
    float usual = usual_height(job);
    bool done = true, lost_at[2] = {false, false}; /* the top and the bottom */
    for (size_t i = 0; i < job->strips.count; i++) {
        const ocr_strip *strip = &job->strips.items[i];
        if (is_lost(&job->lines[i], visible_share(job, strip, usual), false))
            lost_at[is_low(job, strip)] = true;
    }
    for (size_t i = 0; i < job->strips.count; i++) {
        const ocr_strip *strip = &job->strips.items[i];
        ocr_line *line = &job->lines[i];
        float visible = visible_share(job, strip, usual);
        kept[i] = !is_lost(line, visible,
                           lost_at[is_low(job, strip)] ||
                               (visible < MAX_VISIBLE && is_piece(job, strip)));
        if (!kept[i])
            done = done && filter_report_unread(job->page, strip);
        else if (visible < 1 && !line->right_to_left && !evidence_has_marker(line))
            done = done && withdraw_doubted(job->page, strip, line);
        kept[i] &= line->word_count > 0;
    }
    pipeline_keep(job, kept);
    return done;
}
