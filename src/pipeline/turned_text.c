/* The detector has seen mostly upright text. It breaks or misses the turned labels of a table or a
 * chart, so their column of the image is shown to it upright, and what it finds is read too. */
#include "pipeline/job.h"

#include "base/util.h"
#include "detect/detect.h"
#include "image/orient.h"
#include "image/resize.h"
#include "pipeline/evidence.h"

#include <stdlib.h>

static const float PARALLEL = 0.98f; /* a cosine: 11 degrees */
/* First guesses, which held on drawn tables. */
static const float SEEN_HEIGHT = 20 /* pixels */, MAX_SCALE = 2;
static const float MARGIN = 0.7f; /* beside the labels, in their heights */
static const float MAX_HEIGHT_RATIO = 1.5f;
static const float MIN_WORTH = 1; /* of a reading that shows turned text: three sure characters */

typedef struct {
    float left, right, height;
    float upward; /* the worth of the readings that run up, less that of those that run down */
} column;

/* A column of upright figures may pass for a turned line of Korean. */
static bool is_text(const ocr_line *line)
{
    return pipeline_text_worth(line) >= MIN_WORTH && !evidence_has_marker(line);
}

/* Takes in the waiting strips of the seed's size that stand in its column, or next to one there. */
static column gather(const page_job *job, bool *waiting, size_t count, size_t seed)
{
    const ocr_strip *strips = job->strips.items;
    column c = {strips[seed].origin.x, strips[seed].origin.x, ocr_strip_height(&strips[seed]), 0};
    for (bool grown = true; grown;) {
        grown = false;
        for (size_t i = seed; i < count; i++) {
            if (!waiting[i])
                continue;
            ocr_rect r = rect_grow(pipeline_rect_of(&strips[i]), MARGIN * c.height);
            float ratio = ocr_strip_height(&strips[i]) / c.height;
            if (r.right < c.left || r.left > c.right || fmaxf(ratio, 1 / ratio) > MAX_HEIGHT_RATIO)
                continue;
            c.left = fminf(c.left, r.left), c.right = fmaxf(c.right, r.right);
            c.upward -= strips[i].direction.y * pipeline_text_worth(&job->lines[i]);
            waiting[i] = false, grown = true;
        }
    }
    return c;
}

/* From the upright copy of `box` to the image. */
static ocr_strip turned_back(ocr_strip strip, ocr_box box, bool upward)
{
    int rotation = upward ? 90 : 270;
    ocr_point size = {(float)(box.right - box.left), (float)(box.bottom - box.top)};
    ocr_point at = ocr_point_turn_back(strip.origin, rotation, size);
    strip.origin = (ocr_point){(float)box.left + at.x, (float)box.top + at.y};
    strip.direction = ocr_point_turn_back(strip.direction, rotation, (ocr_point){0, 0});
    return strip;
}

static ocr_status detect_upright(const page_job *job, column c, ocr_strips *out, ocr_error *err)
{
    enum { CLOCKWISE = 6, ANTICLOCKWISE = 8 }; /* EXIF orientations */
    ocr_box box = ocr_box_in(job->image, (ocr_rect){c.left, 0, c.right, (float)job->image->height});
    float scale = fminf(SEEN_HEIGHT / c.height, MAX_SCALE);
    ocr_image copy;
    if (!ocr_resize(&copy, job->image, box, (ocr_point){1, 1}, job->pool))
        return ocr_no_memory(err);
    ocr_strips found = {0};
    ocr_status status = ocr_orient(&copy, c.upward > 0 ? CLOCKWISE : ANTICLOCKWISE, err);
    if (status == OCR_OK)
        status =
            detect_lines(job->detector, job->network, &copy,
                         (ocr_box){0, 0, copy.width, copy.height}, scale, job->pool, &found, err);
    for (ocr_strip *s = found.items; !status && s < found.items + found.count; s++) {
        if (s->direction.x < 0)
            ocr_strip_reverse(s);
        ocr_strip back = turned_back(*s, box, c.upward > 0);
        if (s->direction.x > PARALLEL && ocr_strip_aspect(s) > PIPELINE_MAX_LONE_ASPECT &&
            !ocr_strips_add(out, &back))
            status = ocr_no_memory(err);
    }
    ocr_strips_clear(&found);
    free(copy.pixels);
    return status;
}

static ocr_status add_text(page_job *job, const ocr_strips *found, ocr_error *err)
{
    ocr_line *lines = calloc(found->count + 1, sizeof *lines);
    if (!lines)
        return ocr_no_memory(err);
    ocr_status status = pipeline_read_strips(job, found->items, found->count, lines, err);
    for (size_t i = 0; i < found->count; i++) {
        if (!status && is_text(&lines[i]) && !pipeline_add_line(job, &found->items[i], &lines[i]))
            status = ocr_no_memory(err);
        ocr_line_clear(&lines[i]);
    }
    free(lines);
    return status;
}

ocr_status pipeline_read_turned_text(page_job *job, ocr_error *err)
{
    if (job->direction.x < PARALLEL) /* the image's columns do not run across this page */
        return OCR_OK;
    size_t count = job->strips.count;
    bool *waiting = calloc(count + 1, sizeof *waiting);
    if (!waiting)
        return ocr_no_memory(err);
    for (size_t i = 0; i < count; i++)
        waiting[i] = fabsf(job->strips.items[i].direction.y) > PARALLEL && is_text(&job->lines[i]);
    ocr_strips found = {0};
    ocr_status status = OCR_OK;
    for (size_t i = 0; status == OCR_OK && i < count; i++)
        if (waiting[i] && (status = pipeline_check_cancel(job->options, err)) == OCR_OK)
            status = detect_upright(job, gather(job, waiting, count, i), &found, err);
    if (status == OCR_OK)
        status = add_text(job, &found, err);
    ocr_strips_clear(&found);
    free(waiting);
    return status;
}
