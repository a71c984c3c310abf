#include "detect/marks.h"

#include "base/util.h"
#include "detect/components.h"
#include "image/colour.h"

#include <stdlib.h>
#include <string.h>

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
    uint8_t *values;
    int columns, rows;
    float from, step;    /* along the strip, in pixels */
    float row_step;      /* in heights */
    uint8_t *thresholds; /* for each column, in grey levels */
    bool vivid;          /* colour counts as lighter than its grey */
} plane;

enum { CHUNK = 64 };

/* Where some columns begin, and their steps from row to row. */
typedef struct {
    float x[CHUNK], y[CHUNK], dx[CHUNK], dy[CHUNK];
    int count;
} columns;

static bool lies_inside(const ocr_image *image, const columns *c, int row)
{
    const float width = (float)image->width, height = (float)image->height;
    int inside = 1;
    for (int i = 0; i < CHUNK; i++) {
        float x = c->x[i] + c->dx[i] * (float)row, y = c->y[i] + c->dy[i] * (float)row;
        inside &= (x >= 0) & (y >= 0) & (x < width) & (y < height);
    }
    return inside;
}

/* On a dark ground, the pure red or blue of a terminal has hardly more grey than the ground. */
static bool has_dark_ground(const ocr_image *image, const ocr_strip *strip)
{
    enum { PLACES = 7, MAX_DARK = 80 };
    int dark = 0;
    for (int i = 0; i < PLACES; i++) {
        ocr_section cut = ocr_strip_section(strip, strip->length * ((float)i + 0.5f) / PLACES);
        dark += ocr_grey_at(image, ocr_step(cut.middle, cut.down, -0.5f)) < MAX_DARK;
    }
    return 2 * dark > PLACES;
}

/* Only half way to the brightest channel, or the fringes of subpixel type would close its gaps. */
static uint8_t vivid_grey_at(const ocr_image *image, ocr_point place)
{
    const uint8_t *rgb = ocr_pixel_near(image, place);
    return (uint8_t)((ocr_grey_of(rgb, 3) + ocr_brightest(rgb)) / 2);
}

/* All places of a row first, which takes vectors, and then their pixels. */
OCR_WIDE static void sample_columns(const plane *p, const ocr_image *image, const columns *c,
                                    uint8_t *restrict out)
{
    const uint8_t *restrict pixels = image->pixels;
    const uint32_t width = (uint32_t)image->width;
    const int count = c->count, rows = p->rows, stride = p->columns;
    bool quick = !p->vivid && (size_t)width * (size_t)image->height <= UINT32_MAX / 3 &&
                 lies_inside(image, c, 0) && lies_inside(image, c, rows - 1);
    for (int row = 0; row < rows && !quick; row++, out += stride)
        for (int i = 0; i < count; i++) {
            ocr_point at = {c->x[i] + c->dx[i] * (float)row, c->y[i] + c->dy[i] * (float)row};
            out[i] = p->vivid ? vivid_grey_at(image, at) : (uint8_t)ocr_grey_at(image, at);
        }
    const uint32_t channels = (uint32_t)image->channels;
    for (int row = 0; row < rows && quick; row++, out += stride) {
        uint32_t at[CHUNK];
        for (int i = 0; i < CHUNK; i++)
            at[i] = ((uint32_t)(int)(c->y[i] + c->dy[i] * (float)row) * width +
                     (uint32_t)(int)(c->x[i] + c->dx[i] * (float)row)) *
                    channels;
        ocr_prefetch_right(image, (int)c->x[count - 1],
                           (int)(c->y[count - 1] + c->dy[count - 1] * (float)row),
                           (int)(c->x[count - 1] - *c->x));
        if (channels == 1)
#pragma GCC unroll 4
            for (int i = 0; i < count; i++)
                out[i] = pixels[at[i]];
        else
#pragma GCC unroll 4
            for (int i = 0; i < count; i++)
                out[i] = (uint8_t)ocr_grey_of(pixels + at[i], 3);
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

/* For each column, the least and the greatest grey. */
OCR_WIDE static void find_ranges(const plane *p, uint8_t *restrict low, uint8_t *restrict high)
{
    const size_t count = (size_t)p->columns;
    const uint8_t *row = p->values, *end = row + count * (size_t)p->rows;
    memset(low, UINT8_MAX, count);
    memset(high, 0, count);
    for (; row < end; row += count)
        for (size_t x = 0; x < count; x++)
            low[x] = OCR_MIN(low[x], row[x]), high[x] = OCR_MAX(high[x], row[x]);
}

/* The median grey of some columns, which lies between `low` and `high`. It needs only some rows. */
static int median_of(const plane *p, int left, int right, int low, int high)
{
    enum { ROW_STEP = 4 };
    int total = (right - left) * ((p->rows + ROW_STEP - 1) / ROW_STEP), counts[2][256];
    for (size_t i = 0; i < OCR_COUNT(counts); i++)
        memset(counts[i] + low, 0, (size_t)(high - low + 1) * sizeof **counts);
    /* Like greys would wait for each other in a single histogram. */
    for (int y = 0; y < p->rows && low < high; y += ROW_STEP)
        for (int x = left; x < right; x++)
            counts[x % 2U][p->values[(size_t)y * (size_t)p->columns + (size_t)x]]++;
    int median = high; /* the ground is mostly light */
    for (int above = 0; median > low; median--)
        if (2 * (total - (above += counts[0][median] + counts[1][median])) < total)
            break;
    return median;
}

OCR_WIDE static void take_off_grounds(const plane *p, const uint8_t *restrict grounds)
{
    const size_t count = (size_t)p->columns;
    uint8_t *row = p->values, *end = row + count * (size_t)p->rows;
    for (; row < end; row += count)
        for (size_t x = 0; x < count; x++)
            row[x] = (uint8_t)(OCR_MAX(row[x], grounds[x]) - OCR_MIN(row[x], grounds[x]));
}

/* Replaces each grey by its distance from its block's median, and sets the thresholds. */
static void find_ink(plane *p, int64_t blocks, uint8_t *grounds)
{
    uint8_t *lows = grounds, *highs = p->thresholds;
    find_ranges(p, lows, highs);
    for (int64_t i = 0; i < blocks; i++) {
        int left = (int)(p->columns * i / blocks), right = (int)(p->columns * (i + 1) / blocks);
        if (left == right)
            continue;
        int low = UINT8_MAX, high = 0;
        for (int x = left; x < right; x++)
            low = OCR_MIN(low, lows[x]), high = OCR_MAX(high, highs[x]);
        int ground = median_of(p, left, right, low, high);
        int threshold = (int)(INK_SHARE * (float)OCR_MAX(ground - low, high - ground));
        memset(grounds + left, ground, (size_t)(right - left));
        memset(p->thresholds + left, OCR_MAX(threshold, MIN_CONTRAST), (size_t)(right - left));
    }
    take_off_grounds(p, grounds);
}

static detect_mark mark_of(const plane *p, const detect_run *runs, size_t count)
{
    int left = runs->left, right = runs->right;
    uint8_t contrast = 0;
    float middle = (float)p->rows / 2;
    for (const detect_run *run = runs; run < runs + count; run++) {
        left = OCR_MIN(left, run->left);
        right = OCR_MAX(right, run->right);
        const uint8_t *row = p->values + (size_t)run->y * (size_t)p->columns;
        for (int x = run->left; x < run->right; x++)
            contrast = OCR_MAX(contrast, row[x]);
    }
    size_t y = (size_t)(runs->y + runs[count - 1].y + 1) / 2;
    size_t x = (size_t)(left + right) / 2;
    return (detect_mark){p->from + p->step * (float)left,
                         p->from + p->step * (float)right,
                         ((float)runs->y - middle) * p->row_step,
                         ((float)runs[count - 1].y + 1 - middle) * p->row_step,
                         contrast,
                         1,
                         p->values[y * (size_t)p->columns + x] <= p->thresholds[x],
                         p->from + p->step * (float)(runs->left + runs->right) / 2};
}

static int by_left(const void *left, const void *right)
{
    const detect_mark *a = left, *b = right;
    return a->left != b->left ? OCR_ORDER(a->left, b->left) : OCR_ORDER(a->top, b->top);
}

static bool find_marks(detect_marks *out, const plane *p)
{
    detect_components parts;
    if (!detect_components_of_bytes(&parts, p->values, p->columns, p->rows, p->thresholds))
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
               .row_step = step / height,
               .vivid = image->channels == 3 && has_dark_ground(image, strip)};
    p.values = calloc((size_t)p.columns, (size_t)p.rows + 2);
    if (!p.values)
        return false;
    p.thresholds = p.values + (size_t)p.columns * (size_t)p.rows;
    sample(&p, image, strip);
    find_ink(&p, (int64_t)fmaxf((to - from) / (BLOCK * height), 1), p.thresholds + p.columns);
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
    *mark = (detect_mark){
        fminf(mark->left, other->left),         fmaxf(mark->right, other->right),
        fminf(mark->top, other->top),           fmaxf(mark->bottom, other->bottom),
        fmaxf(mark->contrast, other->contrast), mark->pieces + other->pieces,
        mark->hollow && other->hollow,          other->top < mark->top ? other->peak : mark->peak};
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
