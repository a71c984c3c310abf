#include "detect/detail.h"

#include "base/rect.h"
#include "base/util.h"
#include "detect/components.h"
#include "image/colour.h"

#include <stdlib.h>
#include <string.h>

enum {
    CELL = 8,     /* pixels: about one letter of the smallest print */
    ROW_STEP = 2, /* pixels: no letter falls between every second row */
    /* Grey levels over two pixels. The faintest print on screens has about 60, of which its thin
     * strokes keep half. */
    MIN_CONTRAST = 28,
    MIN_EDGES = 6,    /* pixel columns with an edge each way: more than a speck has */
    AMPLE_EDGES = 40, /* a short word has as many */
    /* Cells around each one with detail, which join the letters of a word and leave it a margin. */
    REACH_ACROSS = 2,
    REACH_DOWN = 1,
    WINDOW_COLUMNS = 20,
    WINDOW_ROWS = 8,
};
/* In line heights, around a known line: its accents, and the error of its ends. */
static const float KNOWN_MARGIN = 0.15f, KNOWN_END_MARGIN = 0.4f;

/* Print has edges both ways within a cell, which a rule or the side of a box has not. */
typedef struct {
    uint8_t contrast; /* of the weaker way; 0 below MIN_CONTRAST */
    uint8_t edges;
} cell;

static size_t index_of(const detect_detail *d, int column, int row)
{
    return (size_t)row * (size_t)d->columns + (size_t)column;
}

static int cell_at(float place, int count)
{
    return (int)OCR_CLAMP(place / CELL, 0, (float)count - 1);
}

static void explain(detect_detail *d, const ocr_strip *strip)
{
    float height = ocr_strip_height(strip), length = strip->length + 2 * KNOWN_END_MARGIN * height;
    int pieces = (int)(length / (2 * height)) + 1;
    float step = length / (float)pieces, margin = KNOWN_MARGIN * height;
    for (int i = 0; i < pieces; i++) {
        float from = (float)i * step - KNOWN_END_MARGIN * height;
        ocr_quad quad = ocr_strip_quad(strip, from, from + step);
        ocr_rect r = rect_around(&quad);
        int left = cell_at(r.left, d->columns), right = cell_at(r.right, d->columns) + 1;
        for (int y = cell_at(r.top - margin, d->rows); y <= cell_at(r.bottom + margin, d->rows);
             y++)
            memset(d->explained + index_of(d, left, y), 1, (size_t)(right - left));
    }
}

static void keep_differences(uint8_t *restrict most, const uint8_t *a, const uint8_t *b,
                             size_t size)
{
    for (size_t i = 0; i < size; i++) {
        uint8_t high = OCR_MAX(a[i], b[i]), low = OCR_MIN(a[i], b[i]);
        uint8_t difference = (uint8_t)(high - low);
        most[i] = OCR_MAX(most[i], difference);
    }
}

static inline uint8_t largest(const uint8_t *values, size_t count)
{
    uint8_t most = 0;
    for (size_t i = 0; i < count; i++)
        most = OCR_MAX(most, values[i]);
    return most;
}

static cell measure_cell(const uint8_t *across, const uint8_t *down, size_t channels)
{
    size_t size = CELL * channels, edges[2] = {0};
    uint8_t contrast = OCR_MIN(largest(across, size), largest(down, size));
    if (contrast < MIN_CONTRAST)
        return (cell){0};
    for (size_t i = 0; i < size; i++) {
        edges[0] += across[i] >= MIN_CONTRAST;
        edges[1] += down[i] >= MIN_CONTRAST;
    }
    return (cell){contrast, (uint8_t)((OCR_MIN(edges[0], edges[1]) + channels - 1) / channels)};
}

/* `across` and `down` have room for a row of cells. */
static void measure_row(cell *cells, const uint8_t *explained, const ocr_image *image, int row,
                        uint8_t *across, uint8_t *down)
{
    size_t channels = (size_t)image->channels, size = (size_t)image->width * channels;
    size_t columns = ((size_t)image->width + CELL - 1) / CELL, reach = OCR_MIN(2 * channels, size);
    memset(across, 0, columns * CELL * channels);
    memset(down, 0, columns * CELL * channels);
    for (int y = row * CELL; y < OCR_MIN((row + 1) * CELL, image->height); y += ROW_STEP) {
        const uint8_t *pixels = ocr_pixel(image, 0, y);
        keep_differences(across, pixels, pixels + reach, size - reach);
        keep_differences(down, pixels, ocr_pixel(image, 0, OCR_MAX(y - ROW_STEP, 0)), size);
    }
    enum { RUN = 16 }; /* cells that are passed over at once where all are blank */
    for (size_t first = 0; first < columns; first += RUN) {
        size_t end = OCR_MIN(first + RUN, columns);
        if (largest(across + first * CELL * channels, (end - first) * CELL * channels) <
            MIN_CONTRAST)
            continue;
        for (size_t x = first; x < end; x++)
            if (!explained[x])
                cells[x] = measure_cell(across + x * CELL * channels, down + x * CELL * channels,
                                        channels);
    }
}

/* Sets `near` to 1 around the cells that have detail. */
static void dilate(const detect_detail *d, const cell *cells, float *near)
{
    for (int row = 0; row < d->rows; row++)
        for (int column = 0; column < d->columns; column++) {
            if (!cells[index_of(d, column, row)].contrast)
                continue;
            for (int y = OCR_MAX(row - REACH_DOWN, 0); y <= OCR_MIN(row + REACH_DOWN, d->rows - 1);
                 y++)
                for (int x = OCR_MAX(column - REACH_ACROSS, 0);
                     x <= OCR_MIN(column + REACH_ACROSS, d->columns - 1); x++)
                    near[index_of(d, x, y)] = 1;
        }
}

/* What the cells of one window hold. */
typedef struct {
    int cells, edges, contrasts;
} tally;

/* Print has strong edges and plain ground beside them, where foliage fills a window with weak ones.
 */
static float score_of(tally t, int area)
{
    float plain = 1 - (float)t.cells / (float)area;
    return (float)t.contrasts / (float)t.cells * (1 + plain) *
           (float)OCR_MIN(t.edges, AMPLE_EDGES) / AMPLE_EDGES;
}

static ocr_box in_pixels(ocr_box cells, const ocr_image *image)
{
    return (ocr_box){cells.left * CELL, cells.top * CELL, OCR_MIN(cells.right * CELL, image->width),
                     OCR_MIN(cells.bottom * CELL, image->height)};
}

static ocr_box box_around(const detect_run *runs, size_t count)
{
    ocr_box box = {runs->left, runs->y, runs->right, runs[count - 1].y + 1};
    for (size_t i = 0; i < count; i++) {
        box.left = OCR_MIN(box.left, runs[i].left);
        box.right = OCR_MAX(box.right, runs[i].right);
    }
    return box;
}

/* Cuts a region into windows of equal size, and adds those that hold enough detail. */
static bool add_region(detect_detail *d, const ocr_image *image, const cell *cells,
                       const detect_run *runs, size_t count, size_t *capacity)
{
    ocr_box box = box_around(runs, count);
    int width = box.right - box.left, height = box.bottom - box.top;
    int across = (width + WINDOW_COLUMNS - 1) / WINDOW_COLUMNS;
    int down = (height + WINDOW_ROWS - 1) / WINDOW_ROWS;
    int columns = (width + across - 1) / across, rows = (height + down - 1) / down;
    size_t windows = (size_t)across * (size_t)down;
    if (d->window_count + windows > *capacity) {
        *capacity = 2 * (d->window_count + windows);
        detect_window *grown = reallocarray(d->windows, *capacity, sizeof *grown);
        if (!grown)
            return false;
        d->windows = grown;
    }
    tally *tallies = calloc(windows, sizeof *tallies);
    if (!tallies)
        return false;
    for (const detect_run *run = runs; run < runs + count; run++)
        for (int x = run->left; x < run->right; x++) {
            cell c = cells[index_of(d, x, run->y)];
            tally *t = &tallies[(run->y - box.top) / rows * across + (x - box.left) / columns];
            *t =
                (tally){t->cells + (c.contrast > 0), t->edges + c.edges, t->contrasts + c.contrast};
        }
    for (int i = 0; i < across * down; i++) {
        int left = box.left + i % across * columns, top = box.top + i / across * rows;
        ocr_box own = {left, top, OCR_MIN(left + columns, box.right),
                       OCR_MIN(top + rows, box.bottom)};
        if (tallies[i].edges >= MIN_EDGES)
            d->windows[d->window_count++] = (detect_window){in_pixels(own, image), d->region_count,
                                                            score_of(tallies[i], columns * rows)};
    }
    d->regions[d->region_count++] = in_pixels(box, image);
    free(tallies);
    return true;
}

static int best_first(const void *left, const void *right)
{
    const detect_window *a = left, *b = right;
    if (a->score != b->score)
        return OCR_ORDER(b->score, a->score);
    if (a->region != b->region)
        return OCR_ORDER(a->region, b->region);
    return a->box.top != b->box.top ? OCR_ORDER(a->box.top, b->box.top)
                                    : OCR_ORDER(a->box.left, b->box.left);
}

static bool find_regions(detect_detail *d, const ocr_image *image, const cell *cells)
{
    float *near = calloc(index_of(d, 0, d->rows), sizeof *near);
    if (!near)
        return false;
    dilate(d, cells, near);
    detect_components parts;
    bool done = detect_components_find(&parts, near, d->columns, d->rows, (size_t)d->columns, 0);
    free(near);
    d->regions = calloc(parts.count + 1, sizeof *d->regions);
    done = done && d->regions;
    for (size_t i = 0, capacity = 0; done && i < parts.count; i++)
        done = add_region(d, image, cells, parts.runs + parts.first[i],
                          parts.first[i + 1] - parts.first[i], &capacity);
    detect_components_free(&parts);
    if (done && d->windows)
        qsort(d->windows, d->window_count, sizeof *d->windows, best_first);
    return done;
}

bool detect_detail_find(detect_detail *out, const ocr_image *image, const ocr_strips *known)
{
    *out = (detect_detail){.columns = (image->width + CELL - 1) / CELL,
                           .rows = (image->height + CELL - 1) / CELL};
    size_t count = index_of(out, 0, out->rows);
    size_t row_size = (size_t)out->columns * CELL * (size_t)image->channels;
    out->explained = calloc(count, 1);
    cell *cells = calloc(count, sizeof *cells);
    uint8_t *differences = malloc(2 * row_size);
    bool done = out->explained && cells && differences;
    for (size_t i = 0; done && i < known->count; i++)
        explain(out, &known->items[i]);
    for (int row = 0; done && row < out->rows; row++)
        measure_row(cells + index_of(out, 0, row), out->explained + index_of(out, 0, row), image,
                    row, differences, differences + row_size);
    done = done && find_regions(out, image, cells);
    free(cells);
    free(differences);
    return done;
}

void detect_detail_clear(detect_detail *detail)
{
    free(detail->regions);
    free(detail->windows);
    free(detail->explained);
    *detail = (detect_detail){0};
}

bool detect_detail_explains(const detect_detail *detail, const ocr_strip *strip)
{
    enum { SAMPLES = 9, MOST = 7 };
    int covered = 0;
    for (int i = 0; i < SAMPLES; i++) {
        ocr_point p = ocr_strip_section(strip, strip->length * ((float)i + 0.5f) / SAMPLES).middle;
        covered += detail->explained[index_of(detail, cell_at(p.x, detail->columns),
                                              cell_at(p.y, detail->rows))];
    }
    return covered >= MOST;
}
