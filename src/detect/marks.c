#include "detect/marks.h"

#include "base/util.h"
#include "detect/components.h"
#include "image/colour.h"

#include <stdlib.h>

enum {
    MIN_CONTRAST = 20, /* grey levels, above the ripple that JPEG leaves beside a letter */
};
/* Ink begins at this share of the strongest nearby: thin strokes on a screen reach about half. */
static const float INK_SHARE = 0.3f;
static const float BLOCK = 1.5f; /* in heights: the stretch that has one ground */
/* In heights below the middle. Brackets and underscores end near 0.5; strips err by a tenth. */
static const float MAX_EXTENT = 0.68f;
static const float MAX_DOT = 0.3f, MIN_DOT_TOP = -0.1f, MAX_DOT_TOP = 0.36f; /* likewise */

/* Samples of the image, in columns across the strip. */
typedef struct {
    float *values;
    int columns, rows;
    float from, step;  /* along the strip, in pixels */
    float row_step;    /* in heights */
    float *thresholds; /* for each column, in grey levels */
} plane;

enum { CHUNK = 64 };

/* Where some columns begin, and their steps from row to row. */
typedef struct {
    float x[CHUNK], y[CHUNK], dx[CHUNK], dy[CHUNK];
    int count;
} columns;

/* All places of a row first, which takes vectors, and then their pixels. */
OCR_WIDE static void sample_columns(const plane *p, const ocr_image *image, const columns *c,
                                    float *restrict out)
{
    const float right = (float)image->width - 1, bottom = (float)image->height - 1;
    const uint8_t *pixels = image->pixels;
    const size_t width = (size_t)image->width;
    for (int row = 0; row < p->rows; row++, out += p->columns) {
        int x[CHUNK], y[CHUNK];
        for (int i = 0; i < CHUNK; i++) {
            x[i] = (int)OCR_CLAMP(c->x[i] + c->dx[i] * (float)row, 0, right);
            y[i] = (int)OCR_CLAMP(c->y[i] + c->dy[i] * (float)row, 0, bottom);
        }
        ocr_prefetch_right(image, x[c->count - 1], y[c->count - 1], x[c->count - 1] - x[0]);
        if (image->channels == 1)
            for (int i = 0; i < c->count; i++)
                x[i] = pixels[(size_t)y[i] * width + (size_t)x[i]];
        else
            for (int i = 0; i < c->count; i++)
                x[i] = ocr_grey_of(pixels + 3 * ((size_t)y[i] * width + (size_t)x[i]), 3);
        for (int i = 0; i < c->count; i++)
            out[i] = (float)x[i];
    }
}

static void sample(plane *p, const ocr_image *image, const ocr_strip *strip)
{
    for (int first = 0; first < p->columns; first += CHUNK) {
        columns c = {.count = OCR_MIN(CHUNK, p->columns - first)};
        ocr_section cuts[CHUNK];
        ocr_strip_sections(strip, p->from + p->step * ((float)first + 0.5f), p->step, c.count,
                           cuts);
        for (int i = 0; i < c.count; i++) {
            /* Not at the local height, so that the samples of a level line keep to whole pixels. */
            ocr_point down = cuts[i].down;
            down = ocr_step((ocr_point){0, 0}, down, p->step / sqrtf(ocr_dot(down, down)));
            ocr_point top = ocr_step(cuts[i].middle, down, (float)(1 - p->rows) / 2);
            c.x[i] = top.x, c.y[i] = top.y, c.dx[i] = down.x, c.dy[i] = down.y;
        }
        sample_columns(p, image, &c, p->values + first);
    }
}

bool detect_marks_cross(const ocr_image *image, const ocr_strip *strip, float along, float top,
                        float bottom)
{
    ocr_section cut = ocr_strip_section(strip, along);
    float low = INFINITY, high = 0;
    for (int i = 0; i <= DETECT_MARK_SAMPLES; i++) {
        float down = top + (bottom - top) * (float)i / DETECT_MARK_SAMPLES;
        float grey = (float)ocr_grey_at(image, ocr_step(cut.middle, cut.down, down));
        low = OCR_MIN(low, grey);
        high = OCR_MAX(high, grey);
    }
    return high - low > MIN_CONTRAST;
}

/* Replaces the greys of some columns by their distance from their median, over the threshold. */
OCR_WIDE static void find_ink(plane *p, int left, int right)
{
    /* The median needs only some of the rows. */
    enum { ROW_STEP = 4 };
    int counts[256] = {0}, total = 0, ground = 0, low = 255, high = 0;
    for (int y = 0; y < p->rows; y++) {
        const float *row = p->values + (size_t)y * (size_t)p->columns;
        for (int x = left; x < right; x++) {
            low = OCR_MIN(low, (int)row[x]);
            high = OCR_MAX(high, (int)row[x]);
        }
        for (int x = left; y % ROW_STEP == 0 && x < right; x++, total++)
            counts[(int)row[x]]++;
    }
    for (int below = counts[0]; 2 * below < total;)
        below += counts[++ground];
    float threshold = fmaxf(INK_SHARE * (float)OCR_MAX(ground - low, high - ground), MIN_CONTRAST);
    for (int x = left; x < right; x++)
        p->thresholds[x] = threshold;
    for (int y = 0; y < p->rows; y++) {
        float *row = p->values + (size_t)y * (size_t)p->columns;
        for (int x = left; x < right; x++)
            row[x] = fabsf(row[x] - (float)ground) * (1 / threshold);
    }
}

static detect_mark mark_of(const plane *p, const detect_run *runs, size_t count)
{
    int left = runs->left, right = runs->right;
    float contrast = 0, middle = (float)p->rows / 2;
    for (const detect_run *run = runs; run < runs + count; run++) {
        left = OCR_MIN(left, run->left);
        right = OCR_MAX(right, run->right);
        const float *row = p->values + (size_t)run->y * (size_t)p->columns;
        for (int x = run->left; x < run->right; x++)
            contrast = OCR_MAX(contrast, row[x] * p->thresholds[x]);
    }
    size_t y = (size_t)(runs->y + runs[count - 1].y + 1) / 2;
    float centre = p->values[y * (size_t)p->columns + (size_t)(left + right) / 2];
    return (detect_mark){p->from + p->step * (float)left,
                         p->from + p->step * (float)right,
                         ((float)runs->y - middle) * p->row_step,
                         ((float)runs[count - 1].y + 1 - middle) * p->row_step,
                         contrast,
                         1,
                         centre < 1};
}

static int by_left(const void *left, const void *right)
{
    const detect_mark *a = left, *b = right;
    return a->left != b->left ? OCR_ORDER(a->left, b->left) : OCR_ORDER(a->top, b->top);
}

static bool find_marks(detect_marks *out, const plane *p)
{
    detect_components parts;
    if (!detect_components_find(&parts, p->values, p->columns, p->rows, (size_t)p->columns, 1))
        return false;
    out->items = calloc(parts.count + 1, sizeof *out->items);
    for (; out->items && out->count < parts.count; out->count++) {
        const size_t *first = parts.first + out->count;
        out->items[out->count] = mark_of(p, parts.runs + first[0], first[1] - first[0]);
    }
    detect_components_free(&parts);
    if (out->items)
        qsort(out->items, out->count, sizeof *out->items, by_left);
    return out->items != NULL;
}

bool detect_marks_find_finely(detect_marks *out, const ocr_image *image, const ocr_strip *strip,
                              float from, float to, int samples)
{
    *out = (detect_marks){0};
    float height = ocr_strip_height(strip), step = fmaxf(height / (float)samples, 1);
    plane p = {.columns = (int)fmaxf((to - from) / step, 0) + 1,
               .rows = (int)ceilf(2 * DETECT_MARK_REACH * height / step),
               .from = from,
               .step = step,
               .row_step = step / height};
    p.values = calloc((size_t)p.columns, (size_t)(p.rows + 1) * sizeof *p.values);
    if (!p.values)
        return false;
    p.thresholds = p.values + (size_t)p.columns * (size_t)p.rows;
    sample(&p, image, strip);
    int64_t blocks = (int64_t)fmaxf((to - from) / (BLOCK * height), 1);
    for (int64_t i = 0; i < blocks; i++)
        find_ink(&p, (int)(p.columns * i / blocks), (int)(p.columns * (i + 1) / blocks));
    bool done = find_marks(out, &p);
    free(p.values);
    return done;
}

bool detect_marks_find(detect_marks *out, const ocr_image *image, const ocr_strip *strip,
                       float from, float to)
{
    return detect_marks_find_finely(out, image, strip, from, to, DETECT_MARK_SAMPLES);
}

void detect_mark_join(detect_mark *mark, const detect_mark *other)
{
    *mark =
        (detect_mark){fminf(mark->left, other->left),         fmaxf(mark->right, other->right),
                      fminf(mark->top, other->top),           fmaxf(mark->bottom, other->bottom),
                      fmaxf(mark->contrast, other->contrast), mark->pieces + other->pieces,
                      mark->hollow && other->hollow};
}

bool detect_mark_is_in_line(const detect_mark *mark)
{
    return mark->top > -MAX_EXTENT && mark->bottom < MAX_EXTENT;
}

bool detect_mark_is_dot(const detect_mark *mark, float height)
{
    return mark->right - mark->left < MAX_DOT * height && mark->bottom - mark->top < MAX_DOT &&
           mark->top > MIN_DOT_TOP && mark->top < MAX_DOT_TOP;
}
