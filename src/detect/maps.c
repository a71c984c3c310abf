#include "detect/maps.h"

#include "base/failure.h"
#include "base/select.h"
#include "base/util.h"
#include "detect/tiles.h"
#include "image/colour.h"

#include <stdlib.h>
#include <string.h>

enum { BAND_MAPS = 6 };
static const float MIN_LOGIT = -3;

typedef struct {
    const model_detector *detector;
    model_network *network;
    const ocr_image *image;
    ocr_colour ground;
    const detect_tile *tiles;
    detect_maps *maps;
    ocr_pool *pool;
    ocr_failure failure;
} job;

static void convert(float *restrict out, const uint8_t *restrict in, int count, int channels,
                    const model_channel *mix)
{
    const float r = mix->weights[0], g = mix->weights[1], b = mix->weights[2], bias = mix->bias;
    if (channels == 1)
        for (int x = 0; x < count; x++)
            out[x] = (float)in[x] * (r + g + b) + bias;
    else
        for (int x = 0; x < count; x++, in += 3)
            out[x] = (float)in[0] * r + (float)in[1] * g + (float)in[2] * b + bias;
}

static void fill_input(const job *j, ocr_box box, float *out)
{
    int width = box.right - box.left;
    int left = OCR_MAX(box.left, 0), right = OCR_MIN(box.right, j->image->width);
    for (int c = 0; c < j->detector->pixels.channels; c++) {
        model_channel mix = model_channel_of(&j->detector->pixels, c);
        float ground;
        convert(&ground, j->ground.value, 1, 3, &mix);
        for (int y = box.top; y < box.bottom; y++, out += width) {
            int inside = y >= 0 && y < j->image->height ? right - left : 0;
            for (int x = 0; x < left - box.left; x++)
                out[x] = ground;
            if (inside)
                convert(out + left - box.left, ocr_pixel(j->image, left, y), inside,
                        j->image->channels, &mix);
            for (int x = left - box.left + inside; x < width; x++)
                out[x] = ground;
        }
    }
}

/* Whether the network would only round its input back to the image's own red, green and blue. */
static bool takes_rgb_bytes(const job *j)
{
    float scale;
    int zero;
    bool same = nn_model_takes_pixels(j->network->model, &scale, &zero) &&
                j->detector->pixels.channels == 3;
    for (int c = 0; same && c < 3; c++) {
        model_channel mix = model_channel_of(&j->detector->pixels, c);
        same = fabsf(mix.weights[c] / scale - 1) < 1e-3f &&
               fabsf(mix.bias / scale + (float)zero) < 0.1f;
    }
    return same;
}

static uint8_t *fill_ground(const job *j, uint8_t *out, int count)
{
    for (; count > 0; count--, out += 3)
        memcpy(out, j->ground.value, 3);
    return out;
}

OCR_WIDE static void spread_greys(uint8_t *restrict out, const uint8_t *restrict in, size_t count)
{
    for (size_t x = 0; x < count; x++)
        out[3 * x] = out[3 * x + 1] = out[3 * x + 2] = in[x];
}

static void fill_bytes(const job *j, ocr_box box, uint8_t *restrict out)
{
    int left = OCR_MAX(box.left, 0), right = OCR_MIN(box.right, j->image->width);
    for (int y = box.top; y < box.bottom; y++) {
        if (y < 0 || y >= j->image->height || right <= left) {
            out = fill_ground(j, out, box.right - box.left);
            continue;
        }
        const uint8_t *restrict in = ocr_pixel(j->image, left, y);
        size_t count = (size_t)(right - left);
        out = fill_ground(j, out, left - box.left);
        if (j->image->channels == 3)
            memcpy(out, in, 3 * count);
        else
            spread_greys(out, in, count);
        out = fill_ground(j, out + 3 * count, box.right - right);
    }
}

/* To the nearest, by a sum that leaves no bits for a fraction; lrintf would be a call. */
static int8_t to_units(float value)
{
    const float whole = 0x1.8p23f;
    value = OCR_MAX(value * DETECT_UNIT, -127);
    return (int8_t)((OCR_MIN(value, 127) + whole) - whole);
}

OCR_WIDE static void keep_bands(float *probability, detect_shape *shapes, const float *map,
                                size_t count, size_t plane)
{
    for (size_t first = 0; first < count; first += OCR_MASK_BITS)
        for (uint32_t bits = ocr_mask_above(map + first, count - first, MIN_LOGIT); bits;
             bits &= bits - 1) {
            size_t x = first + (size_t)__builtin_ctz(bits);
            const float *in = map + x;
            probability[x] = 1 / (1 + expf(-*in));
            shapes[x] = (detect_shape){to_units(in[plane]),
                                       {to_units(in[2 * plane]), to_units(in[3 * plane])},
                                       {to_units(in[4 * plane]), to_units(in[5 * plane])}};
        }
}

static ocr_status keep_output(const job *j, const detect_tile *tile, const nn_tensor *output,
                              ocr_error *err)
{
    const detect_maps *maps = j->maps;
    int step = maps->step, planes = maps->shapes ? BAND_MAPS : 1;
    int64_t width = (tile->seen.right - tile->seen.left) / step;
    int64_t height = (tile->seen.bottom - tile->seen.top) / step;
    if (output->type != NN_F32 || output->rank != 4 || output->dim[0] != 1 ||
        output->dim[1] != planes || output->dim[2] != height || output->dim[3] != width)
        return ocr_fail(err, OCR_ERR_CORRUPT,
                        "the detector must give %d float32 map%s at %s size for its kind of map",
                        planes, planes > 1 ? "s" : "",
                        step > 1 ? "half its input's" : "its input's");
    size_t count = (size_t)((tile->kept.right - tile->kept.left) / step);
    for (int y = tile->kept.top; y < tile->kept.bottom; y += step) {
        const float *in = (const float *)output->data + (y - tile->seen.top) / step * width +
                          (tile->kept.left - tile->seen.left) / step;
        size_t at = (size_t)((y + DETECT_BORDER) / step) * (size_t)maps->width +
                    (size_t)((tile->kept.left + DETECT_BORDER) / step);
        if (maps->shapes)
            keep_bands(maps->probability + at, maps->shapes + at, in, count,
                       (size_t)(width * height));
        else
            for (size_t x = 0; x < count; x++)
                maps->probability[at + x] = in[x] > 0 ? OCR_MIN(in[x], 1) : 0;
    }
    return OCR_OK;
}

static void run_tile(void *context, size_t index)
{
    job *j = context;
    const detect_tile *tile = &j->tiles[index];
    nn_tensor input = {.type = NN_F32,
                       .rank = 4,
                       .dim = {1, j->detector->pixels.channels, tile->seen.bottom - tile->seen.top,
                               tile->seen.right - tile->seen.left}};
    ocr_error err;
    model_lease *lease;
    size_t floats = (size_t)(input.dim[1] * input.dim[2] * input.dim[3]);
    ocr_status status = model_network_take(j->network, floats, &lease, &err);
    nn_tensor output;
    if (status == OCR_OK) {
        input.data = lease->input;
        if (takes_rgb_bytes(j)) {
            input = (nn_tensor){NN_U8, 4, {1, input.dim[2], input.dim[3], 3}, input.data};
            fill_bytes(j, tile->seen, input.data);
        } else {
            fill_input(j, tile->seen, input.data);
        }
        status = model_network_run(j->network, lease, j->pool, 1, &input, &output, &err);
    }
    if (status == OCR_OK)
        status = keep_output(j, tile, &output, &err);
    model_network_give(j->network, lease);
    if (status)
        ocr_failure_note(&j->failure, &err);
}

ocr_status detect_maps_compute(detect_maps *maps, const model_detector *detector,
                               model_network *network, const ocr_image *image, ocr_pool *pool,
                               ocr_error *err)
{
    bool bands = detector->map == MODEL_BANDS;
    *maps = (detect_maps){.step = bands ? 2 : 1};
    maps->width = ((image->width + 7) / 8 * 8 + 2 * DETECT_BORDER) / maps->step;
    maps->height = ((image->height + 7) / 8 * 8 + 2 * DETECT_BORDER) / maps->step;
    size_t size = (size_t)maps->width * (size_t)maps->height, count = 0;
    maps->probability = calloc(size, sizeof *maps->probability);
    maps->shapes = bands ? calloc(size, sizeof *maps->shapes) : NULL;
    detect_tile *tiles = NULL;
    bool ready = maps->probability && (maps->shapes || !bands) &&
                 detect_tiles_plan(image, detector->width, detector->height, &tiles, &count);
    job j = {.detector = detector,
             .network = network,
             .image = image,
             .ground = ocr_colour_around(image),
             .tiles = tiles,
             .maps = maps,
             .pool = pool};
    if (ready)
        ocr_pool_for(pool, count, run_tile, &j);
    free(tiles);
    return ready ? ocr_failure_report(&j.failure, err) : ocr_no_memory(err);
}

void detect_maps_clear(detect_maps *maps)
{
    free(maps->probability);
    free(maps->shapes);
    *maps = (detect_maps){0};
}
