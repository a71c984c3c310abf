/* MaxPool and AveragePool. */
#include "nn/ops/ops.h"
#include "nn/ops/window.h"

#include <math.h>
#include <string.h>

enum { MAX_TAPS = 25 };

typedef struct {
    const nn_kernels *kernels;
    nn_window window;
    nn_arithmetic kind;
    bool counts_padding;
    const float *in;
    float *out;
} plan;

/* The taps of one output position that lie inside the input. */
typedef struct {
    int64_t first, count, with_padding;
} taps;

static int64_t taps_below(const nn_extent *e, int64_t start, int64_t limit)
{
    if (limit <= start)
        return 0;
    return OCR_MIN(e->dilation == 1 ? limit - start : (limit - start - 1) / e->dilation + 1,
                   e->kernel);
}

static taps taps_at(const nn_extent *e, int64_t position)
{
    int64_t start = position * e->stride - e->before, skipped = taps_below(e, start, 0);
    return (taps){start + skipped * e->dilation, taps_below(e, start, e->in) - skipped,
                  taps_below(e, start, e->in + e->after)};
}

static void pool_pixel(const plan *p, const float *image, const taps t[NN_SPATIAL], float *out)
{
    const nn_extent *e = p->window.axis;
    size_t channels = p->window.channels;
    const float *so_far = NULL;
    for (int64_t z = 0; z < t[0].count; z++)
        for (int64_t y = 0; y < t[1].count; y++) {
            int64_t row =
                (t[0].first + z * e[0].dilation) * e[1].in + t[1].first + y * e[1].dilation;
            for (int64_t x = 0; x < t[2].count; x++) {
                const float *in =
                    image + (size_t)(row * e[2].in + t[2].first + x * e[2].dilation) * channels;
                if (so_far)
                    p->kernels->arithmetic(p->kind, so_far, 1, in, 1, out, channels);
                so_far = so_far ? out : in;
            }
        }
    for (size_t i = 0; so_far != out && i < channels; i++)
        out[i] = so_far ? so_far[i] : (p->kind == NN_MAX ? -INFINITY : 0);
    if (p->kind == NN_MAX)
        return;
    float divisor = 1;
    for (int axis = 0; axis < NN_SPATIAL; axis++)
        divisor *= (float)OCR_MAX(p->counts_padding ? t[axis].with_padding : t[axis].count, 1);
    p->kernels->arithmetic(NN_DIV, out, 1, &divisor, 0, out, channels);
}

/* The maxima from x on, as far as the windows lie whole in their rows. Returns their number. */
static int64_t max_of_run(const plan *p, const float *image, const taps t[NN_SPATIAL], int64_t x,
                          float *out)
{
    const nn_extent *e = p->window.axis, *width = &e[NN_WIDTH];
    int64_t count = t[NN_HEIGHT].count * width->kernel;
    if (p->kind != NN_MAX || t[NN_DEPTH].count != 1 || t[NN_WIDTH].count != width->kernel ||
        count < 1 || count > MAX_TAPS)
        return 0;
    size_t offsets[MAX_TAPS], channels = p->window.channels;
    for (int64_t i = 0; i < count; i++) {
        int64_t row = t[0].first * e[1].in + t[1].first + i / width->kernel * e[1].dilation;
        int64_t pixel = row * width->in + t[2].first + i % width->kernel * width->dilation;
        offsets[i] = (size_t)pixel * channels * sizeof(float);
    }
    int64_t pixels = (width->in - t[NN_WIDTH].first - nn_reach(width, 1)) / width->stride + 1;
    pixels = OCR_MIN(pixels, width->out - x);
    p->kernels->max_pool(&(nn_depthwise){image, (size_t)pixels, channels,
                                         (size_t)width->stride * channels, (size_t)count, offsets,
                                         .out = out});
    return pixels;
}

static void pool_row(const void *context, size_t index, void *scratch)
{
    (void)scratch;
    const plan *p = context;
    const nn_extent *e = p->window.axis;
    int64_t plane = (int64_t)index / e[NN_HEIGHT].out;
    size_t channels = p->window.channels;
    const float *image =
        p->in + (size_t)(plane / e[0].out * e[0].in * e[1].in * e[2].in) * channels;
    float *out = p->out + index * (size_t)e[NN_WIDTH].out * channels;
    taps t[NN_SPATIAL] = {taps_at(&e[NN_DEPTH], plane % e[NN_DEPTH].out),
                          taps_at(&e[NN_HEIGHT], (int64_t)index % e[NN_HEIGHT].out)};
    for (int64_t x = 0, done; x < e[NN_WIDTH].out; x += OCR_MAX(done, 1)) {
        t[NN_WIDTH] = taps_at(&e[NN_WIDTH], x);
        done = max_of_run(p, image, t, x, out + (size_t)x * channels);
        if (!done)
            pool_pixel(p, image, t, out + (size_t)x * channels);
    }
}

static ocr_status run(nn_call *call)
{
    plan p = {.kernels = call->kernels,
              .kind = (nn_arithmetic)call->node->op->variant,
              .counts_padding = nn_attr_int(call->node, "count_include_pad", 0) != 0,
              .in = call->in[0]->data};
    NN_TRY(nn_expect_type(call, 0, NN_F32));
    NN_TRY(nn_window_slide(call, NULL, &p.window));
    nn_tensor out = nn_window_output(&p.window, NN_F32, p.window.channels);
    NN_TRY(nn_output(call, 0, &out));
    p.out = out.data;
    return nn_parallel(call, nn_span(&out, 0, out.rank - 2), 16 * nn_count(call->in[0]), 0,
                       pool_row, &p);
}

const nn_op nn_op_max_pool = {
    .name = "MaxPool",
    .attributes = "auto_pad ceil_mode dilations kernel_shape pads storage_order strides",
    .required = 1,
    .inputs = 1,
    .layout = NN_CHANNELS_LAST,
    .variant = NN_MAX,
    .check = nn_check_window,
    .run = run};

const nn_op nn_op_average_pool = {
    .name = "AveragePool",
    .attributes = "auto_pad ceil_mode count_include_pad dilations kernel_shape pads strides",
    .required = 1,
    .inputs = 1,
    .layout = NN_CHANNELS_LAST,
    .variant = NN_ADD,
    .check = nn_check_window,
    .run = run};
