/* Float 3x3 convolution by Winograd's F(4x4, 3x3): 36 products for 16 pixels instead of 144. */
#include "nn/ops/conv.h"

#include <math.h>

/* Tiles in a block: their planes stay in the second-level cache while the weights stream past. */
enum { PLANES = 36, BLOCK = 24 };

static void spread_filter(const float g[3], float *u, size_t stride)
{
    float even = g[0] + g[2], wide_even = g[0] / 24 + g[2] / 6;
    u[0] = g[0] / 4;
    u[stride] = (even + g[1]) / -6;
    u[2 * stride] = (even - g[1]) / -6;
    u[3 * stride] = wide_even + g[1] / 12;
    u[4 * stride] = wide_even - g[1] / 12;
    u[5 * stride] = g[2];
}

static void transform_filter(const nn_weights *w, size_t column, size_t channel, float *u,
                             size_t stride)
{
    float rows[6][3];
    for (size_t x = 0; x < 3; x++) {
        float g[3];
        for (size_t y = 0; y < 3; y++)
            g[y] = nn_column_weight(w, column, 3 * y + x, channel);
        spread_filter(g, &rows[0][0] + x, 3);
    }
    for (size_t y = 0; y < 6; y++)
        spread_filter(rows[y], u + 6 * y * stride, stride);
}

/* Planes a power of two apart would compete for the same few cache lines. */
static size_t plane_stride(size_t floats)
{
    return (nn_ceil_div(floats, NN_MAX_LANES) | 1) * NN_MAX_LANES;
}

ocr_status nn_winograd_pack(nn_call *call, const nn_weights *w, nn_filter *filter)
{
    size_t stride = plane_stride(w->channels * w->columns);
    float *planes = nn_temporary(call, PLANES * stride, sizeof(float));
    if (!planes || !(filter->matrix = nn_lasting(call, PLANES, sizeof(nn_matrix))))
        return ocr_no_memory(call->err);
    for (size_t channel = 0; channel < w->channels; channel++)
        for (size_t column = 0; column < w->columns; column++)
            transform_filter(w, column, channel, planes + channel * w->columns + column, stride);
    for (size_t i = 0; i < PLANES; i++) {
        nn_weights plane = nn_weights_of(&(nn_fused){0}, planes + i * stride, 0);
        plane.columns = plane.channel_stride = w->columns;
        plane.column_stride = 1;
        plane.channels = w->channels;
        NN_TRY(nn_pack_matrix(call, &plane, &filter->matrix[i]));
    }
    return OCR_OK;
}

typedef struct {
    const nn_convolution *conv;
    size_t down, across, tiles;
    size_t in_width, out_width; /* the channels, padded */
    size_t in_stride, out_stride;
} plan;

typedef struct {
    int64_t image, y, x;
} place;

static place place_of(const plan *p, size_t tile)
{
    /* Downwards first: neighbours in a low, wide image then share their rows in cache. */
    size_t in_image = tile % (p->down * p->across);
    bool low = p->down <= BLOCK / 2;
    return (place){(int64_t)(tile / (p->down * p->across)),
                   4 * (int64_t)(low ? in_image % p->down : in_image / p->across),
                   4 * (int64_t)(low ? in_image / p->down : in_image % p->across)};
}

static void read_tile(const plan *p, place at, float *planes, float *padded)
{
    const nn_window *w = &p->conv->window;
    const nn_extent *height = &w->axis[NN_HEIGHT], *width = &w->axis[NN_WIDTH];
    int64_t y = at.y - height->before, x = at.x - width->before;
    float *image = (float *)p->conv->in + (size_t)(at.image * height->in * width->in) * w->channels;
    nn_tile tile = {padded, w->channels, 6 * w->channels, planes, .plane_stride = p->in_stride};
    if (y >= 0 && x >= 0 && y + 6 <= height->in && x + 6 <= width->in) {
        tile.image = image + (size_t)(y * width->in + x) * w->channels;
        tile.row_stride = (size_t)width->in * w->channels;
    } else {
        nn_window_copy(w, image, w->channels * sizeof(float), (int64_t[]){0, y, x},
                       (int64_t[]){1, 6, 6}, 0, padded);
    }
    p->conv->kernels->winograd_in(&tile);
}

static void pool_tile(const nn_convolution *conv, place at, const nn_tile *tile)
{
    int64_t height = conv->window.axis[NN_HEIGHT].out, width = conv->window.axis[NN_WIDTH].out;
    const int *pool = conv->fused->pool;
    for (int64_t y = 0; y < (int64_t)tile->height; y += pool[0]) {
        int64_t pixel = ((at.image * height + at.y + y) / pool[0] * width + at.x) / pool[1];
        nn_conv_pool(conv, tile->image + (size_t)y * tile->row_stride, tile->row_stride,
                     tile->width, (float *)conv->out + (size_t)pixel * conv->features);
    }
}

/* `unpooled` has room for a tile. */
static void write_tile(const plan *p, place at, float *planes, float *unpooled)
{
    const nn_convolution *conv = p->conv;
    const nn_activation *activation = &conv->fused->activation;
    int64_t height = conv->window.axis[NN_HEIGHT].out, width = conv->window.axis[NN_WIDTH].out;
    size_t first = (size_t)((at.image * height + at.y) * width + at.x) * conv->features;
    bool clamps = activation->curve == NN_CLAMP && nn_is_plain(activation);
    bool pools = conv->fused->pool[0];
    nn_tile tile = {.image = pools ? unpooled : (float *)conv->out + first,
                    .channels = conv->features,
                    .row_stride = (size_t)(pools ? 4 : width) * conv->features,
                    .planes = planes,
                    .plane_stride = p->out_stride,
                    .height = (size_t)OCR_MIN(height - at.y, 4),
                    .width = (size_t)OCR_MIN(width - at.x, 4),
                    .bias = conv->filter->bias,
                    .residual = conv->residual ? (const float *)conv->residual + first : NULL,
                    .low = clamps ? activation->alpha : -INFINITY,
                    .high = clamps ? activation->beta : INFINITY};
    conv->kernels->winograd_out(&tile);
    for (size_t y = 0; y < tile.height && !nn_is_clamp(activation); y++) {
        float *row = tile.image + y * tile.row_stride;
        conv->kernels->activate(activation, row, row, tile.width * tile.channels);
    }
    if (pools)
        pool_tile(conv, at, &tile);
}

static void run_block(const void *context, size_t index, void *scratch)
{
    const plan *p = context;
    size_t first = index * BLOCK, count = OCR_MIN(p->tiles - first, BLOCK);
    float *in = scratch, *out = in + PLANES * p->in_stride, *padded = out + PLANES * p->out_stride;
    for (size_t i = 0; i < count; i++)
        read_tile(p, place_of(p, first + i), in + i * p->in_width, padded);
    for (size_t i = 0; i < PLANES; i++) {
        /* The padding columns are written too, so that the transform reads no stale denormals. */
        nn_matrix whole = p->conv->filter->matrix[i];
        whole.columns = nn_round_up(whole.columns, p->conv->kernels->lanes);
        p->conv->kernels->multiply_floats(&(nn_product){.b = &whole,
                                                        .a = in + i * p->in_stride,
                                                        .rows = count,
                                                        .a_stride = p->in_width * sizeof(float),
                                                        .out = out + i * p->out_stride,
                                                        .out_stride = p->out_width});
    }
    for (size_t i = 0; i < count; i++)
        write_tile(p, place_of(p, first + i), out + i * p->out_width, padded);
}

ocr_status nn_conv_winograd(nn_call *call, const nn_convolution *conv)
{
    const nn_window *w = &conv->window;
    plan p = {.conv = conv,
              .down = nn_ceil_div((size_t)w->axis[NN_HEIGHT].out, 4),
              .across = nn_ceil_div((size_t)w->axis[NN_WIDTH].out, 4),
              .in_width = nn_round_up(w->channels, NN_MAX_LANES),
              .out_width = nn_round_up(conv->features, NN_MAX_LANES)};
    p.tiles = w->batch * p.down * p.across;
    p.in_stride = plane_stride(BLOCK * p.in_width);
    p.out_stride = plane_stride(BLOCK * p.out_width);
    size_t scratch = PLANES * (p.in_stride + p.out_stride + OCR_MAX(w->channels, conv->features)) *
                     sizeof(float);
    return nn_parallel(call, nn_ceil_div(p.tiles, BLOCK),
                       p.tiles * PLANES * w->channels * conv->features, scratch, run_block, &p);
}
