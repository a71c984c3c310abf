/* Int8 3x3 convolution by Winograd's method. Its weights are eight times as large as the direct
 * method's and its results are the same, so they are only made once they will pay for themselves.
 */
#include "nn/ops/conv.h"

#include <string.h>

enum { PLANES = 36, BLOCK = 36, CACHED_WEIGHTS = 96 * 96 /* channels times features */ };

/* Measured on Ice Lake. A byte dot product leaves the method a fifth to gain rather than a half. */
typedef struct {
    size_t least_tiles;    /* with fewer, reading the larger weights costs more than it saves */
    size_t least_if_large; /* the same beyond CACHED_WEIGHTS */
    size_t tiles_to_repay; /* save about as much time as making the weights takes */
} thresholds;
static const thresholds with_dot = {16, SIZE_MAX, 256}, without_dot = {5, 12, 48};

struct nn_words {
    nn_model *model;
    atomic_size_t tiles; /* that were computed without them */
    _Atomic(const int16_t *) data;
};

typedef struct {
    const nn_convolution *conv;
    const int16_t *words;
    const uint8_t *blank; /* six pixels of padding */
    size_t down, across, tiles, block, scratch;
} plan;

ocr_status nn_words_prepare(nn_call *call, nn_filter *filter)
{
    size_t features = (size_t)filter->shape.dim[0], channels = (size_t)filter->shape.dim[1];
    size_t step = 2 * call->kernels->lanes;
    if (!call->loading || !call->kernels->winograd_bytes || call->node->fused.output.scale == 0 ||
        features % step || channels % step || channels > NN_WORD_CHANNELS)
        return OCR_OK;
    if (!(filter->words = nn_lasting(call, 1, sizeof *filter->words)))
        return ocr_no_memory(call->err);
    filter->words->model = call->loading;
    return OCR_OK;
}

static plan plan_of(const nn_convolution *conv)
{
    plan p = {.conv = conv,
              .down = nn_ceil_div((size_t)conv->window.axis[NN_HEIGHT].out, 4),
              .across = nn_ceil_div((size_t)conv->window.axis[NN_WIDTH].out, 4)};
    p.tiles = conv->window.batch * p.down * p.across;
    return p;
}

/* No thread waits here: while another one makes weights, it takes the direct method. */
bool nn_words_ready(const nn_convolution *conv)
{
    nn_words *words = conv->filter->words;
    size_t tiles = plan_of(conv).tiles;
    const thresholds *t = conv->kernels->has_byte_dot ? &with_dot : &without_dot;
    bool large = conv->window.channels * conv->features > CACHED_WEIGHTS;
    if (!words || tiles < (large ? t->least_if_large : t->least_tiles) ||
        conv->window.axis[NN_HEIGHT].out < 3 || conv->window.axis[NN_WIDTH].out < 3)
        return false;
    if (words->data)
        return true;
    if (atomic_fetch_add(&words->tiles, tiles) + tiles < t->tiles_to_repay ||
        atomic_exchange(&words->model->growing, true))
        return false;
    size_t size = PLANES * conv->window.channels * conv->features * sizeof(int16_t);
    int16_t *data = words->data ? NULL : nn_arena_keep(&words->model->memory, size);
    if (data) {
        conv->kernels->winograd_words(conv->filter->matrix, data);
        words->data = data;
    }
    words->model->growing = false;
    return words->data != NULL;
}

/* `padded` takes a copy of a tile at the left or right edge. */
static nn_byte_tile tile_at(const plan *p, size_t index, uint8_t *padded)
{
    const nn_window *w = &p->conv->window;
    const nn_extent *height = &w->axis[NN_HEIGHT], *width = &w->axis[NN_WIDTH];
    int64_t band = (int64_t)(index / p->across), image = band / (int64_t)p->down;
    int64_t y = 4 * (band % (int64_t)p->down), x = 4 * (int64_t)(index % p->across);
    nn_byte_tile tile = {.at = (size_t)((image * height->out + y) * width->out + x) *
                               p->conv->features,
                         .height = (size_t)OCR_MIN(height->out - y, 4),
                         .width = (size_t)OCR_MIN(width->out - x, 4)};
    const uint8_t *in = p->conv->in;
    in += (size_t)(image * height->in * width->in) * w->channels;
    y -= height->before;
    x -= width->before;
    bool copies = x < 0 || x + 6 > width->in;
    if (copies)
        nn_window_copy(w, in, w->channels, (int64_t[]){0, y, x}, (int64_t[]){1, 6, 6},
                       p->conv->fused->input.zero, padded);
    for (size_t row = 0; row < 6; row++, y++)
        tile.rows[row] = copies ? padded + row * 6 * w->channels
                         : y < 0 || y >= height->in
                             ? p->blank
                             : in + (size_t)(y * width->in + x) * w->channels;
    return tile;
}

static void run_block(const void *context, size_t index, void *scratch)
{
    const plan *p = context;
    const nn_convolution *conv = p->conv;
    nn_byte_tile tiles[BLOCK];
    nn_byte_block block = {nn_product_of(conv->fused),
                           p->words,
                           tiles,
                           OCR_MIN(p->tiles - index * p->block, p->block),
                           (size_t)conv->window.axis[NN_WIDTH].out * conv->features,
                           scratch};
    block.product.b = conv->filter->matrix;
    block.product.out = conv->out;
    block.product.out_stride = conv->features;
    block.product.residual = conv->residual;
    for (size_t i = 0; i < block.count; i++)
        tiles[i] = tile_at(p, index * p->block + i,
                           (uint8_t *)scratch + p->scratch + i * PLANES * conv->window.channels);
    conv->kernels->winograd_bytes(&block);
}

ocr_status nn_conv_winograd_bytes(nn_call *call, const nn_convolution *conv)
{
    plan p = plan_of(conv);
    size_t channels = conv->window.channels;
    uint8_t *blank = nn_temporary(call, 6, channels);
    if (!blank)
        return ocr_no_memory(call->err);
    p.blank = memset(blank, conv->fused->input.zero, 6 * channels);
    p.words = conv->filter->words->data;
    p.block = nn_round_up(nn_ceil_div(p.tiles, nn_ceil_div(p.tiles, BLOCK)), BLOCK / 3);
    p.scratch = nn_byte_block_scratch(p.block, channels);
    return nn_parallel(call, nn_ceil_div(p.tiles, p.block),
                       p.tiles * PLANES * channels * conv->features,
                       p.scratch + p.block * PLANES * channels, run_block, &p);
}
