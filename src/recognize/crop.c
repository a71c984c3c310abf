/* The line is cut in chunks. For each, the pixels under it become a small float plane, shrunk first
 * if sampling would skip some, and GridSample reads that plane. */
#include "recognize/crop.h"

#include "base/util.h"
#include "image/colour.h"
#include "recognize/standardize.h"

#include <stdlib.h>
#include <string.h>

enum { CHUNK = NN_MAX_COLUMNS, MULTIPLE = 8, MIN_WIDTH = 40, MAX_WIDTH = 32768 };
static const float END_MARGIN = 0.3f; /* in line heights */
/* In line heights: from the middle to the baseline, and the width of a bold letter's stem. */
static const float BAND = OCR_BASELINE - 0.5f, STEM = 0.13f;

static crop_geometry centred(const model_recognizer *recognizer, const ocr_strip *strip,
                             float middle, float step, float columns)
{
    int width = OCR_MAX(MIN_WIDTH, (int)ceilf(columns / MULTIPLE) * MULTIPLE);
    return (crop_geometry){
        strip, middle - step * (float)width / 2,      step,     recognizer->margin,
        width, OCR_MAX(width, recognizer->min_width), .blur = 0};
}

crop_geometry crop_geometry_of(const model_recognizer *recognizer, const ocr_strip *strip)
{
    float height = ocr_strip_height(strip), length = strip->length + 2 * END_MARGIN * height;
    float step = height * recognizer->margin / (float)recognizer->height / recognizer->stretch;
    step = OCR_MAX(step / (1 + strip->widening), length / MAX_WIDTH);
    return centred(recognizer, strip, strip->length / 2, step, length / step);
}

crop_geometry crop_geometry_mirrored(crop_geometry frame)
{
    frame.from += frame.step * (float)frame.width;
    frame.step = -frame.step;
    return frame;
}

crop_geometry crop_geometry_part(const model_recognizer *recognizer, const crop_geometry *whole,
                                 int first, int end, float stretch)
{
    float columns = (float)(end - first);
    float middle = crop_along(whole, (float)first + columns / 2);
    crop_geometry part = centred(recognizer, whole->strip, middle, whole->step, columns * stretch);
    /* Stretched, since a wider margin would show the neighbouring words. */
    part.step *= columns / (float)part.width;
    part.from = crop_along(whole, (float)first);
    part.blur = whole->blur;
    part.colourless = whole->colourless;
    return part;
}

size_t crop_floats(const model_recognizer *recognizer, const crop_geometry *frame)
{
    return (size_t)recognizer->pixels.channels * (size_t)recognizer->height * (size_t)frame->stride;
}

typedef struct {
    const ocr_image *image;
    int shrink; /* image pixels for each of the plane's, on either side */
    int passes; /* of the filter 1 2 1, each of which adds a variance of 1/2 */
    bool colourless;
    ocr_colour ground;
    bool sampled; /* the ground is known; most crops of a grey image never need it */
    model_channel mixes[3];
    ocr_box box; /* of the plane, in its own pixels from the image's corner */
    float *plane, *row;
    size_t capacity;
} source;

/* Finds the background of a line and, if wanted, the weights of the grey that keeps its contrast.
 * That is the contrast across the stems of its letters, since a sign may differ more from what lies
 * around it. */
static void sample_colours(source *s, const crop_geometry *frame, float *weights)
{
    enum { SAMPLES = 384 };
    ocr_colour colours[SAMPLES], edges[2 * SAMPLES];
    size_t count = 0, edge_count = 0;
    for (int i = 0; i < SAMPLES / 6; i++) {
        float column = (float)frame->width * ((float)i + 0.5f) * 6 / SAMPLES;
        ocr_section cut = crop_section(frame, column);
        for (int j = 0; j < 6; j++) {
            float down = ((float)j + (float)(i % 4) / 4) / 6 - 0.5f;
            ocr_point p = ocr_step(cut.middle, cut.down, down);
            ocr_point beside = ocr_step(p, ocr_across(cut.down), i < SAMPLES / 12 ? -STEM : STEM);
            if (!ocr_image_has(s->image, p))
                continue;
            colours[count++] = ocr_colour_at(s->image, (int)p.x, (int)p.y);
            if (weights && fabsf(down) < BAND && ocr_image_has(s->image, beside)) {
                edges[2 * edge_count] = colours[count - 1];
                edges[2 * edge_count++ + 1] = ocr_colour_at(s->image, (int)beside.x, (int)beside.y);
            }
        }
    }
    s->ground = ocr_colour_median(colours, count);
    if (s->colourless)
        memset(s->ground.value, ocr_brightest(s->ground.value), sizeof s->ground.value);
    s->sampled = true;
    if (weights)
        ocr_colour_contrast(edges, edge_count, weights);
}

static bool reaches_outside(const source *s)
{
    return s->box.left < 0 || s->box.top < 0 || s->box.right * s->shrink > s->image->width ||
           s->box.bottom * s->shrink > s->image->height;
}

/* Pixels from `left` to `right` of an image row, which may reach outside the image. */
static void convert_row(const source *s, const model_channel *mix, int y, int left, int right,
                        float *restrict out)
{
    const float r = mix->weights[0], g = mix->weights[1], b = mix->weights[2], bias = mix->bias;
    const uint8_t *value = s->ground.value;
    int from = OCR_MAX(left, 0), count = OCR_MIN(right, s->image->width) - from;
    if (y < 0 || y >= s->image->height)
        count = 0;
    if (count < right - left)
        for (int x = 0; x < right - left; x++)
            out[x] = (float)value[0] * r + (float)value[1] * g + (float)value[2] * b + bias;
    if (count <= 0)
        return;
    const uint8_t *restrict in = ocr_pixel(s->image, from, y);
    ocr_prefetch_right(s->image, from + count - 1, y, count);
    out += from - left;
    if (s->image->channels == 1)
        for (int x = 0; x < count; x++)
            out[x] = (float)in[x] * (r + g + b) + bias;
    else if (s->colourless)
        for (int x = 0; x < count; x++, in += 3)
            out[x] = (float)ocr_brightest(in) * (r + g + b) + bias;
    else
        for (int x = 0; x < count; x++, in += 3)
            out[x] = (float)in[0] * r + (float)in[1] * g + (float)in[2] * b + bias;
}

static void fill_plane(const source *s, const model_channel *mix)
{
    int width = s->box.right - s->box.left, k = s->shrink;
    float *out = s->plane, share = 1 / ((float)k * (float)k);
    for (int y = s->box.top; y < s->box.bottom; y++, out += width) {
        if (k == 1) {
            convert_row(s, mix, y, s->box.left, s->box.right, out);
            continue;
        }
        memset(out, 0, (size_t)width * sizeof *out);
        for (int i = 0; i < k; i++) {
            convert_row(s, mix, y * k + i, s->box.left * k, s->box.right * k, s->row);
            for (int x = 0; x < width * k; x += k)
                for (int j = 0; j < k; j++)
                    out[x / k] += share * s->row[x + j];
        }
    }
}

static void smooth_plane(const source *s)
{
    int width = s->box.right - s->box.left, height = s->box.bottom - s->box.top;
    for (int pass = 0; pass < s->passes; pass++) {
        float *at = s->plane, *above = memcpy(s->row, at, (size_t)width * sizeof *at);
        for (int y = 0; y < height; y++, at += width) {
            const float *below = y + 1 < height ? at + width : at;
            for (int x = 0; x < width; x++) {
                float own = at[x];
                at[x] = above[x] + 2 * own + below[x];
                above[x] = own;
            }
            float left = *at;
            for (int x = 0; x < width; x++) {
                float own = at[x];
                at[x] = (left + 2 * own + at[OCR_MIN(x + 1, width - 1)]) / 16;
                left = own;
            }
        }
    }
}

/* Sets the plane around a chunk's columns, which then count in its pixels. */
static bool place_plane(source *s, nn_columns *c)
{
    ocr_point low = {*c->x, *c->y}, high = low;
    for (size_t i = 0; i < c->count; i++) {
        float x = c->x[i] + c->dx[i] * (float)(c->rows - 1);
        float y = c->y[i] + c->dy[i] * (float)(c->rows - 1);
        low = (ocr_point){OCR_MIN(low.x, OCR_MIN(x, c->x[i])), OCR_MIN(low.y, OCR_MIN(y, c->y[i]))};
        high =
            (ocr_point){OCR_MAX(high.x, OCR_MAX(x, c->x[i])), OCR_MAX(high.y, OCR_MAX(y, c->y[i]))};
    }
    float k = (float)s->shrink, rim = 0.5f + (float)s->passes;
    s->box = (ocr_box){(int)floorf(low.x / k - rim), (int)floorf(low.y / k - rim),
                       (int)ceilf(high.x / k + rim), (int)ceilf(high.y / k + rim)};
    s->box.right = OCR_MAX(s->box.right, s->box.left + 2);
    size_t width = (size_t)(s->box.right - s->box.left),
           height = (size_t)(s->box.bottom - s->box.top);
    size_t floats = width * (height + (size_t)s->shrink);
    if (floats > s->capacity) {
        free(s->plane);
        s->plane = calloc(s->capacity = floats + floats / 2, sizeof *s->plane);
    }
    if (!s->plane)
        return false;
    s->row = s->plane + width * height;
    for (size_t i = 0; i < c->count; i++) {
        c->x[i] = c->x[i] / k - (float)s->box.left - 0.5f, c->dx[i] /= k;
        c->y[i] = c->y[i] / k - (float)s->box.top - 0.5f, c->dy[i] /= k;
    }
    return true;
}

OCR_WIDE static bool crop_chunk(source *s, const model_recognizer *recognizer,
                                const nn_kernels *kernels, const crop_geometry *frame, int first,
                                float *out)
{
    int count = OCR_MIN(CHUNK, frame->width - first), rows = recognizer->height;
    float row_step = frame->margin / (float)rows;
    ocr_section cuts[CHUNK];
    ocr_strip_sections(frame->strip, crop_along(frame, (float)first + 0.5f), frame->step, count,
                       cuts);
    nn_columns grid = {.count = (size_t)count, .rows = (size_t)rows};
    for (int i = 0; i < count; i++) {
        ocr_point down = {cuts[i].down.x * row_step, cuts[i].down.y * row_step};
        down = ocr_step(down, ocr_across(down), -frame->strip->slant);
        ocr_point top = ocr_step(cuts[i].middle, down, (float)(1 - rows) / 2);
        grid.x[i] = top.x, grid.y[i] = top.y, grid.dx[i] = down.x, grid.dy[i] = down.y;
    }
    if (!place_plane(s, &grid))
        return false;
    if (!s->sampled && reaches_outside(s))
        sample_colours(s, frame, NULL);
    for (int c = 0; c < recognizer->pixels.channels; c++, out += grid.rows * frame->stride) {
        fill_plane(s, &s->mixes[c]);
        smooth_plane(s);
        nn_grid_sample_columns(kernels, s->plane, s->box.right - s->box.left,
                               s->box.bottom - s->box.top, &grid, out + first,
                               (size_t)frame->stride);
    }
    return true;
}

bool recognize_crop(const model_recognizer *recognizer, const nn_kernels *kernels,
                    const ocr_image *image, const crop_geometry *frame, float *out)
{
    float row_step = ocr_strip_height(frame->strip) * frame->margin / (float)recognizer->height;
    source s = {.image = image,
                .shrink = OCR_MAX(1, (int)(row_step + 0.5f)),
                .colourless = frame->colourless};
    float deviation = frame->blur * ocr_strip_height(frame->strip) / (float)s.shrink;
    s.passes = (int)(2 * deviation * deviation + 0.5f);
    for (int c = 0; c < recognizer->pixels.channels; c++)
        s.mixes[c] = model_channel_of(&recognizer->pixels, c);
    if (recognizer->pixels.standardize && recognizer->pixels.channels == 1 && image->channels > 1 &&
        !s.colourless)
        sample_colours(&s, frame, s.mixes->weights);
    bool done = true;
    for (int first = 0; done && first < frame->width; first += CHUNK)
        done = crop_chunk(&s, recognizer, kernels, frame, first, out);
    free(s.plane);
    int rows = recognizer->pixels.channels * recognizer->height;
    if (done && recognizer->pixels.standardize)
        done = recognize_standardize(out, frame->width, rows, frame->stride);
    for (int y = 0; y < rows; y++, out += frame->stride)
        for (int x = frame->width; x < frame->stride; x++)
            out[x] = recognizer->padding;
    return done;
}
