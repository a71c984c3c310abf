#include "detect/bands.h"

#include "base/util.h"
#include "detect/components.h"
#include "detect/fit.h"

#include <stdlib.h>

static const float BAND = 0.46f;     /* of a line's height */
static const float MIN_AREA = 0.04f; /* of its square; a narrow "1" has 0.18 */
static const float MAX_BANDS = 2.2f; /* a blob thicker than this many holds two lines that touch */
static const float MAX_THRESHOLD = 0.9f; /* where even this does not part them, they stay one */
/* Of the threshold. A pixel weighs by its probability above this, so the rim counts for little. */
static const float WEIGHT_FLOOR = 0.8f;
static const float MAX_COLUMN_COSINE = 0.5f; /* lone letters in a column run across their axis */

typedef struct {
    const model_detector *detector;
    const detect_maps *maps;
    ocr_strips *lines;
    detect_sample *samples;
    size_t capacity;
} job;

/* A connected part of the maps, whose runs count from a corner. */
typedef struct {
    const detect_run *runs;
    size_t run_count;
    int left, top;
} blob;

typedef struct {
    size_t count;
    float score, height;
    ocr_point forward, axis;
} summary;

static bool gather(job *j, const blob *b, summary *out)
{
    size_t count = 0;
    for (size_t i = 0; i < b->run_count; i++)
        count += (size_t)(b->runs[i].right - b->runs[i].left);
    if (count > j->capacity) {
        free(j->samples);
        j->samples = calloc(j->capacity = 2 * count, sizeof *j->samples);
    }
    if (!j->samples)
        return false;
    float total = 0, size = 0, unit = logf(16 / (float)j->maps->step);
    detect_sample *next = j->samples;
    *out = (summary){.count = count};
    for (const detect_run *run = b->runs; run < b->runs + b->run_count; run++) {
        int y = b->top + run->y;
        for (int x = b->left + run->left; x < b->left + run->right; x++, next++) {
            size_t at = (size_t)y * (size_t)j->maps->width + (size_t)x;
            const detect_shape *shape = &j->maps->shapes[at];
            float probability = j->maps->probability[at];
            *next = (detect_sample){{(float)x + 0.5f, (float)y + 0.5f},
                                    unit + (float)shape->size / DETECT_UNIT,
                                    probability - WEIGHT_FLOOR * j->detector->threshold};
            total += probability;
            size += probability * next->log_height;
            out->forward.x += (float)shape->forward[0];
            out->forward.y += (float)shape->forward[1];
            out->axis.x += (float)shape->axis[0];
            out->axis.y += (float)shape->axis[1];
        }
    }
    out->score = total / (float)count;
    out->height = expf(size / total);
    return true;
}

static bool add_blobs(job *j, const float *probability, ocr_box box, float threshold);

/* Tries a higher threshold on one blob, to part the bands of lines that touch. */
static bool split(job *j, const blob *b, float threshold)
{
    ocr_box box = {b->runs->left, b->runs->y, b->runs->right, b->runs[b->run_count - 1].y + 1};
    for (size_t i = 0; i < b->run_count; i++) {
        box.left = OCR_MIN(box.left, b->runs[i].left);
        box.right = OCR_MAX(box.right, b->runs[i].right);
    }
    size_t width = (size_t)(box.right - box.left);
    float *own = calloc(width * (size_t)(box.bottom - box.top), sizeof *own);
    if (!own)
        return false;
    for (const detect_run *run = b->runs; run < b->runs + b->run_count; run++) {
        const float *row =
            j->maps->probability + (size_t)(b->top + run->y) * (size_t)j->maps->width;
        for (int x = run->left; x < run->right; x++)
            own[(size_t)(run->y - box.top) * width + (size_t)(x - box.left)] = row[b->left + x];
    }
    box = (ocr_box){b->left + box.left, b->top + box.top, b->left + box.right, b->top + box.bottom};
    bool done = add_blobs(j, own, box, threshold);
    free(own);
    return done;
}

static bool add_blob(job *j, const blob *b, float threshold)
{
    summary s;
    if (!gather(j, b, &s))
        return false;
    if (s.score < j->detector->box_threshold || (float)s.count < MIN_AREA * s.height * s.height)
        return true;
    float angle = atan2f(s.axis.y, s.axis.x) / 2, thickest;
    ocr_point axis = {cosf(angle), sinf(angle)};
    ocr_strip strip;
    if (!detect_fit(&strip, j->samples, s.count, axis, s.height, &thickest))
        return false;
    bool column = fabsf(ocr_dot(strip.direction, axis)) < MAX_COLUMN_COSINE;
    if ((column || thickest > MAX_BANDS * BAND * s.height + 1) && threshold < MAX_THRESHOLD)
        return split(j, b, (1 + 2 * threshold) / 3);
    strip.score = s.score;
    strip.forward = ocr_dot(s.forward, strip.direction) / (float)s.count / DETECT_UNIT;
    return ocr_strips_add(j->lines, &strip);
}

/* `probability` holds the part of the maps in `box`. */
static bool add_blobs(job *j, const float *probability, ocr_box box, float threshold)
{
    detect_components parts;
    int width = box.right - box.left;
    bool done = detect_components_find(&parts, probability, width, box.bottom - box.top,
                                       (size_t)width, threshold);
    for (size_t i = 0; done && i < parts.count; i++) {
        blob b = {parts.runs + parts.first[i], parts.first[i + 1] - parts.first[i], box.left,
                  box.top};
        done = add_blob(j, &b, threshold);
    }
    detect_components_free(&parts);
    return done;
}

bool detect_bands_lines(const model_detector *detector, const detect_maps *maps, ocr_strips *lines)
{
    job j = {.detector = detector, .maps = maps, .lines = lines};
    bool done = add_blobs(&j, maps->probability, (ocr_box){0, 0, maps->width, maps->height},
                          detector->threshold);
    free(j.samples);
    return done;
}
