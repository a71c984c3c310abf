/* Each kernel of each instruction set that this processor runs, against a plain reference. */
#include "check.h"
#include "nn/ops/matrix.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static const nn_kernels *k;
static uint64_t seed;
static nn_arena arena;
static struct {
    void *at;
    size_t size;
} mapping[32];
static size_t mappings;

static size_t pick(size_t low, size_t high)
{
    return low + (size_t)check_random(&seed, 0, 1 << 20) % (high - low + 1);
}

/* Ends at a page that cannot be touched, so that every build notices a step past the end. */
static void *fenced(size_t size)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE), room = nn_round_up(size, page);
    char *at = mmap(NULL, room + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (at == MAP_FAILED || mprotect(at + room, page, PROT_NONE) != 0)
        abort();
    mapping[mappings].at = at;
    mapping[mappings++].size = room + page;
    return at + room - size;
}

static float *floats(size_t count, float limit)
{
    float *data = fenced(count * sizeof *data);
    for (size_t i = 0; i < count; i++)
        data[i] = check_random(&seed, -limit, limit);
    return data;
}

static void *bytes(size_t count, int low, int high)
{
    uint8_t *data = fenced(count);
    for (size_t i = 0; i < count; i++)
        data[i] = (uint8_t)(low + (int)pick(0, (size_t)(high - low)));
    return data;
}

static size_t wrong;
static void expect(double got, double want, double tolerance)
{
    if (!(fabs(got - want) <= tolerance * fmax(1, fabs(want))) && wrong++ == 0)
        fprintf(stderr, "%.9g, expected %.9g\n", got, want);
}

/* Either neighbour will do where float's rounding can decide. */
static void expect_byte(uint8_t got, double want, int least)
{
    expect(got - fmin(fmax(want, least), 255), 0, 0.502);
}

static double sigmoid(double x)
{
    return 1 / (1 + exp(-x));
}

static double activated(const nn_activation *a, double x)
{
    double hard = fmin(fmax(a->alpha * x + a->beta, 0), 1);
    double curves[] = {[NN_LINEAR] = x,
                       [NN_CLAMP] = fmin(fmax(x, a->alpha), a->beta),
                       [NN_LEAKY] = x < 0 ? a->alpha * x : x,
                       [NN_HARD_SIGMOID] = hard,
                       [NN_HARD_SWISH] = x * hard,
                       [NN_SIGMOID] = sigmoid(x),
                       [NN_SWISH] = x * sigmoid(x),
                       [NN_TANH] = tanh(x),
                       [NN_ERF] = erf(x),
                       [NN_GELU] = x * (1 + erf(x / sqrt(2))) / 2};
    return curves[a->curve] * a->scale + a->shift;
}

static nn_activation any_activation(void)
{
    bool plain = pick(0, 1);
    return (nn_activation){(nn_curve)pick(0, NN_GELU), 0.2F, 0.5F, plain ? 1 : 0.5F, plain ? 0 : 1};
}

/* From weights [column][tap][channel]. Bytes are also given in the layouts of Conv and MatMul. */
static nn_matrix packed(nn_weights w)
{
    size_t depth = w.taps * w.channels, layout = w.weight_scale ? pick(0, 2) : 0;
    size_t strides[][3] = {
        {depth, w.channels, 1}, {depth, 1, w.taps}, {1, w.channels * w.columns, w.columns}};
    w.column_stride = strides[layout][0];
    w.tap_stride = strides[layout][1];
    w.channel_stride = strides[layout][2];
    if (layout) {
        int8_t *moved = fenced(w.columns * depth);
        for (size_t i = 0; i < w.columns * depth; i++)
            moved[i / depth * w.column_stride + i % depth / w.channels * w.tap_stride +
                  i % w.channels * w.channel_stride] = ((const int8_t *)w.data)[i];
        w.data = moved;
    }
    nn_matrix matrix;
    ocr_error err;
    if (nn_pack_matrix(&(nn_call){.kernels = k, .arena = &arena, .err = &err}, &w, &matrix))
        abort();
    return matrix;
}

/* Of floats, from weights [column][depth]. What lies between the rows must still be 0. */
static void expect_product(const nn_product *p, const float *w, const float *bias, double tolerance)
{
    size_t length = p->b->length, depth = p->b->segments * length;
    const float *a = p->a, *out = p->out, *residual = p->residual;
    for (size_t at = 0; at < (p->rows - 1) * p->out_stride + p->b->columns; at++) {
        size_t row = at / p->out_stride, column = at % p->out_stride;
        if (column >= p->b->columns) {
            expect(out[at], 0, 0);
            continue;
        }
        double sum = bias[column] + (residual ? residual[at] : 0);
        for (size_t i = 0; i < depth; i++) {
            size_t start = row * p->a_stride + (p->offsets ? p->offsets[i / length] : 0);
            sum += (double)a[start / 4 + i % length] * w[column * depth + i];
        }
        expect(out[at], activated(p->activation, sum), tolerance);
    }
}

static void multiply_floats(void)
{
    size_t rows = pick(0, 9) ? pick(1, 14) : pick(115, 130), columns = pick(1, 90);
    size_t taps = pick(1, 3), length = pick(1, 20), stride = pick(1, 9), offsets[] = {0, 28, 52};
    size_t out_stride = columns + pick(0, 2), count = (rows - 1) * out_stride + columns;
    float *a = floats((rows - 1) * stride + offsets[taps - 1] / 4 + length, 1);
    float *w = floats(columns * taps * length, 1), *bias = floats(columns, 1);
    float *residual = pick(0, 1) ? floats(count, 1) : NULL, *out = floats(count, 0);
    nn_activation activation = any_activation();
    nn_matrix b = packed(
        (nn_weights){w, columns, .taps = taps, .channels = length, .segments = taps, .bias = bias});
    nn_product p = {
        &b, a, rows, 4 * stride, offsets, out, out_stride, residual, .activation = &activation};
    k->multiply_floats(&p);
    expect_product(&p, w, bias, 1e-5);
}

/* Half of the rounds have every product of one sign and size, where the sums are largest. */
static void multiply_words(void)
{
    if (!k->multiply_words)
        return;
    size_t length = 2 * (pick(0, 9) ? pick(24, 70) : NN_MAX_WORD_DEPTH / 2), stride = pick(1, 9);
    size_t rows = pick(1, 30), columns = pick(48, 70), out_stride = columns + pick(0, 2);
    size_t values = (rows - 1) * stride + length, count = (rows - 1) * out_stride + columns;
    float size = powf(10, (float)pick(0, 12) - 6), *a = floats(values, size * (pick(0, 9) > 0));
    float *w = floats(columns * length, 1 / size), *bias = floats(columns, 1);
    for (size_t i = pick(0, 1) ? 0 : SIZE_MAX; i < columns * length; i++)
        w[i] = 1 / size / (float)length, a[i % values] = size;
    float *residual = pick(0, 1) ? floats(count, 1) : NULL, *out = floats(count, 0);
    nn_activation activation = any_activation();
    nn_matrix b = packed((nn_weights){w, columns, .taps = 1, .channels = length, .segments = 1,
                                      .bias = bias, .may_round = true});
    expect(b.kind, NN_WORDS, 0);
    nn_product p = {
        &b, a, rows, 4 * stride, NULL, out, out_stride, residual, .activation = &activation};
    k->multiply_words(&p);
    /* The norms multiply to length / 3, and each step is a 32,700th of a norm. */
    expect_product(&p, w, bias, 2e-5 * (double)length);
}

/* Often of one sign, and as large as they may be or as a run in 16 bits allows, to provoke an
 * overflow. */
static nn_weights int8_weights(size_t columns, size_t taps, size_t channels, size_t segments)
{
    static const int ranges[][2] = {{-64, 64}, {-64, -64}, {64, 64},   {-30, 30}, {0, 40},
                                    {-9, 9},   {31, 32},   {-32, -31}, {-44, 44}};
    const int *range = ranges[pick(0, OCR_COUNT(ranges) - 1)];
    size_t depth = taps * channels;
    float most = range[0] * range[1] < 0 ? sqrtf((float)depth) : (float)depth;
    return (nn_weights){bytes(columns * depth, range[0], range[1]),
                        columns,
                        .taps = taps,
                        .channels = channels,
                        .segments = segments,
                        .weight_scale = floats(columns, 0.02F / most),
                        .bias = floats(columns, 100),
                        .input = {1, (int)pick(0, 1) * (int)pick(0, 255)},
                        .output = {1, 128}};
}

static void multiply_bytes(void)
{
    size_t rows = pick(0, 19) ? pick(1, 14) : pick(115, 130);
    size_t columns = pick(0, 1) ? pick(1, 90) : 16 * pick(1, 7);
    size_t taps = pick(1, 3), length = 4 * pick(1, 14), stride = pick(1, 9);
    size_t offsets[] = {0, 7, 50}, count = rows * columns;
    uint8_t *a = bytes((rows - 1) * stride + offsets[taps - 1] + length, pick(0, 2) ? 0 : 255, 255);
    nn_weights w = int8_weights(columns, taps, length, taps);
    bool to_bytes = pick(0, 2);
    w.output.scale = to_bytes;
    nn_matrix b = packed(w);
    nn_activation activation = any_activation();
    const uint8_t *residual = to_bytes && pick(0, 1) ? bytes(count, 0, 255) : NULL;
    nn_product p = {&b,
                    a,
                    rows,
                    stride,
                    offsets,
                    fenced(count * (to_bytes ? 1 : 4)),
                    columns,
                    residual,
                    to_bytes || pick(0, 1) ? NULL : &activation,
                    to_bytes,
                    to_bytes && !pick(0, 3) ? 90 : 0,
                    0.25F};
    k->multiply_bytes(&p);
    for (size_t at = 0; at < count; at++) {
        size_t row = at / columns, column = at % columns;
        int sum = 0;
        for (size_t i = 0; i < taps * length; i++)
            sum += (a[row * stride + offsets[i / length] + i % length] - w.input.zero) *
                   ((const int8_t *)w.data)[column * taps * length + i];
        double value = (double)sum * w.weight_scale[column] + w.bias[column];
        if (to_bytes)
            expect_byte(((uint8_t *)p.out)[at], value + 128 + (residual ? residual[at] / 4.0 : 0),
                        p.least);
        else
            expect(((float *)p.out)[at], p.activation ? activated(&activation, value) : value,
                   3e-5);
    }
}

/* Against the direct method, bit for bit, on an image four pixels high. */
static void winograd_bytes(void)
{
    if (!k->winograd_bytes)
        return;
    size_t step = 2 * k->lanes, columns = step * pick(1, 3), width = pick(1, 60);
    size_t channels = pick(0, 5) ? step * pick(1, 2) : NN_WORD_CHANNELS;
    size_t count = nn_ceil_div(width, 4), line = (4 * count + 2) * channels, height = pick(1, 4);
    size_t size = height * width * columns;
    uint8_t *in = bytes(6 * line, pick(0, 2) ? 0 : 255, 255), *want = fenced(size);
    if (!pick(0, 3)) /* the largest transformed values come from stripes */
        for (size_t i = 0; i < 6 * line; i++)
            in[i] = (i / line / 2 + i % line / channels / 2) % 2 ? 0 : 255;
    nn_matrix b = packed(int8_weights(columns, 9, channels, 3));
    nn_product p = {.b = &b,
                    .out = fenced(size),
                    .out_stride = columns,
                    .residual = pick(0, 1) ? bytes(size, 0, 255) : NULL,
                    .to_bytes = true,
                    .least = pick(0, 3) ? 0 : 90,
                    .residual_scale = 0.25F};
    nn_byte_tile tiles[15];
    for (size_t i = 0; i < count; i++) {
        tiles[i] = (nn_byte_tile){{0}, 4 * i * columns, height, OCR_MIN(width - 4 * i, 4)};
        for (size_t y = 0; y < 6; y++)
            tiles[i].rows[y] = in + y * line + 4 * i * channels;
    }
    int16_t *words = fenced(36 * channels * columns * sizeof *words);
    k->winograd_words(&b, words);
    k->winograd_bytes(&(nn_byte_block){p, words, tiles, count, width * columns,
                                       fenced(nn_byte_block_scratch(count, channels))});
    for (size_t y = 0, at = 0; y < height; y++, at += width * columns)
        k->multiply_bytes(&(nn_product){
            &b, in + y * line, width, channels, (size_t[]){0, line, 2 * line}, want + at, columns,
            p.residual ? (const uint8_t *)p.residual + at : NULL, NULL, true, p.least, 0.25F});
    wrong += memcmp(p.out, want, size) != 0;
}

static void depthwise(void)
{
    size_t pixels = pick(1, 20), channels = pick(1, 40), step = channels * pick(1, 2);
    size_t taps = pick(1, 9), offsets[9], padded = nn_round_up(channels, NN_MAX_LANES);
    for (size_t i = 0; i < taps; i++)
        offsets[i] = 4 * i * channels;
    float *in = floats((pixels - 1) * step + taps * channels, 1), *w = floats(taps * padded, 1);
    float *bias = floats(padded, 1), *out = floats(pixels * channels, 0);
    nn_activation activation = any_activation();
    k->depthwise(
        &(nn_depthwise){in, pixels, channels, step, taps, offsets, w, bias, &activation, out});
    for (size_t at = 0; at < pixels * channels; at++) {
        size_t c = at % channels;
        double sum = bias[c];
        for (size_t i = 0; i < taps; i++)
            sum += in[at / channels * step + i * channels + c] * w[i * padded + c];
        expect(out[at], activated(&activation, sum), 1e-5);
    }
    k->max_pool(&(nn_depthwise){in, pixels, channels, step, taps, offsets, .out = out});
    for (size_t at = 0; at < pixels * channels; at++) {
        double most = -INFINITY;
        for (size_t i = 0; i < taps; i++)
            most = fmax(most, in[at / channels * step + i * channels + at % channels]);
        expect(out[at], most, 0);
    }
}

/* Both transforms against their matrices. */
static void winograd_floats(void)
{
    static const double spread[6][6] = {{4, 0, -5, 0, 1, 0},  {0, -4, -4, 1, 1, 0},
                                        {0, 4, -4, -1, 1, 0}, {0, -2, -1, 2, 1, 0},
                                        {0, 2, -1, -2, 1, 0}, {0, 4, 0, -5, 0, 1}};
    static const double gather[4][6] = {
        {1, 1, 1, 1, 1, 0}, {0, 1, -1, 2, -2, 0}, {0, 1, 1, 4, 4, 0}, {0, 1, -1, 8, -8, 1}};
    size_t channels = pick(1, 40), padded = nn_round_up(channels, NN_MAX_LANES);
    nn_tile t = {floats(36 * channels, 1), channels, 6 * channels, floats(36 * padded, 0),
                 .plane_stride = padded};
    k->winograd_in(&t);
    for (size_t at = 0; at < 36 * channels; at++) {
        size_t c = at % channels, plane = at / channels;
        double sum = 0;
        for (size_t i = 0; i < 36; i++)
            sum += spread[plane / 6][i / 6] * spread[plane % 6][i % 6] * t.image[i * channels + c];
        expect(t.planes[plane * padded + c], sum, 2e-5);
    }
    size_t height = pick(1, 4), width = pick(1, 4), count = height * width * channels;
    t = (nn_tile){floats(count, 0),
                  channels,
                  width * channels,
                  floats(36 * padded, 0.1F),
                  padded,
                  height,
                  width,
                  floats(padded, 1),
                  pick(0, 1) ? floats(count, 1) : NULL,
                  -1,
                  2};
    k->winograd_out(&t);
    for (size_t at = 0; at < count; at++) {
        size_t c = at % channels, x = at / channels % width, y = at / channels / width;
        double sum = t.bias[c] + (t.residual ? t.residual[at] : 0);
        for (size_t i = 0; i < 36; i++)
            sum += gather[y][i / 6] * gather[x][i % 6] * t.planes[i * padded + c];
        expect(t.image[at], fmin(fmax(sum, -1), 2), 1e-5);
    }
}

static void gru_gates(void)
{
    size_t n = pick(1, 150);
    float limit = pick(0, 3) ? 3 : 300, *old = floats(n, 1);
    nn_gates g = {n,
                  floats(3 * n, limit),
                  floats(3 * n, 3),
                  pick(0, 1),
                  memcpy(floats(n, 0), old, 4 * n),
                  floats(n, 0),
                  pick(0, 1) ? fenced(n) : NULL};
    k->gru_gates(&g);
    for (size_t i = 0; i < n; i++) {
        double z = sigmoid(g.x[i] + g.h[i]);
        double r = g.reset_applied ? 1 : sigmoid(g.x[n + i] + g.h[n + i]);
        double want = (1 - z) * tanh(g.x[2 * n + i] + r * g.h[2 * n + i]) + z * old[i];
        expect(g.state[i], want, g.bytes ? 1e-3 : 3e-6);
        expect(g.copy[i], g.state[i], 0);
        if (g.bytes)
            expect_byte(g.bytes[i], g.state[i] * NN_STATE_STEPS + 128.0, 0);
    }
}

static void elementwise(void)
{
    size_t n = pick(1, 70), a_step = pick(0, 1), b_step = pick(0, 1);
    float *a = floats(n, pick(0, 3) ? 5 : 500), *b = floats(n, 5), *out = floats(n, 0);
    nn_activation activation = any_activation();
    k->activate(&activation, a, out, n);
    double total = 0, most = -INFINITY, powers = 0;
    for (size_t i = 0; i < n; i++) {
        expect(out[i], activated(&activation, a[i]), 3e-6);
        total += b[i];
        most = fmax(most, a[i]);
    }
    expect(k->sum(b, n), total, 3e-5);
    for (int kind = NN_ADD; kind <= NN_MIN; kind++) {
        k->arithmetic((nn_arithmetic)kind, a, a_step, b, b_step, out, n);
        for (size_t i = 0; i < n; i++) {
            float x = a[i * a_step], y = b[i * b_step];
            expect(out[i], (float[]){x + y, x - y, x * y, x / y, fmaxf(x, y), fminf(x, y)}[kind],
                   0);
        }
    }
    for (size_t i = 0; i < n; i++)
        powers += exp(a[i] - most);
    for (int logarithm = 0; logarithm < 2; logarithm++) {
        k->softmax(a, out, n, logarithm);
        for (size_t i = 0; i < n; i++)
            expect(out[i], logarithm ? a[i] - most - log(powers) : exp(a[i] - most) / powers, 3e-6);
    }
}

static void conversions(void)
{
    size_t n = pick(1, 100);
    nn_quant q[3];
    for (int i = 0; i < 3; i++)
        q[i] = (nn_quant){check_random(&seed, 0.02F, 0.05F), (int)pick(0, 255)};
    float *reals = floats(n, pick(0, 3) ? 5 : 1e20F);
    uint8_t *a = fenced(n), *b = bytes(n, 0, 255), *sum = fenced(n);
    k->quantize(reals, a, n, q[0]);
    for (size_t i = 0; i < n; i++)
        expect(a[i], fmin(fmax(rintf(reals[i] / q[0].scale) + (double)q[0].zero, 0), 255), 0);
    k->dequantize(a, reals, n, q[0]);
    k->add_bytes(a, b, sum, n, q);
    for (size_t i = 0; i < n; i++) {
        expect(reals[i], (float)(a[i] - q[0].zero) * q[0].scale, 0);
        double real = reals[i] + (double)(b[i] - q[1].zero) * q[1].scale;
        expect_byte(sum[i], real / q[2].scale + q[2].zero, 0);
    }
}

static void transpose(void)
{
    size_t size = (size_t[]){1, 4, 8}[pick(0, 2)];
    size_t rows = pick(0, 2) ? pick(1, 300) : 3, columns = pick(1, 40);
    size_t in_stride = columns + pick(0, 1), out_stride = rows + pick(0, 1);
    const char *in = bytes(((rows - 1) * in_stride + columns) * size, 0, 255);
    char *out = fenced(((columns - 1) * out_stride + rows) * size);
    k->transpose(in, in_stride, out, out_stride, rows, columns, size);
    for (size_t y = 0; y < rows; y++)
        for (size_t x = 0; x < columns; x++)
            wrong +=
                !!memcmp(in + (y * in_stride + x) * size, out + (x * out_stride + y) * size, size);
}

static double bilinear(const float *plane, size_t width, size_t height, double x, double y)
{
    x = fmin(fmax(x, 0), width - 1), y = fmin(fmax(y, 0), height - 1);
    double sum = 0;
    for (size_t row = 0; row < height; row++)
        for (size_t column = 0; column < width; column++)
            sum += plane[row * width + column] * fmax(1 - fabs(x - column), 0) *
                   fmax(1 - fabs(y - row), 0);
    return sum;
}

static void sample(void)
{
    size_t width = pick(1, pick(0, 1) ? 9 : 120), height = pick(1, 9), n = pick(1, 300);
    float *plane = floats(width * height, 1), *grid = floats(2 * n, 1.3F), *out = floats(n, 0);
    float step = check_random(&seed, -0.5F, 2.5F), slope = check_random(&seed, -0.05F, 0.05F);
    for (size_t i = pick(0, 2) ? 1 : n; i < n; i++) { /* along a line, as a crop has it */
        grid[2 * i] = grid[2 * i - 2] + 2 * step / (float)width;
        grid[2 * i + 1] = grid[2 * i - 1] + 2 * slope / (float)height;
    }
    grid[pick(0, 2 * n - 1)] = (float[]){NAN, INFINITY, -1e30F}[pick(0, 2)];
    k->sample(plane, (int)width, (int)height, grid, n, out);
    for (size_t i = 0; i < n; i++)
        expect(out[i],
               bilinear(plane, width, height, ((grid[2 * i] + 1.0) * width - 1) / 2,
                        ((grid[2 * i + 1] + 1.0) * height - 1) / 2),
               3e-5);
}

static void sample_columns(void)
{
    size_t width = pick(2, pick(0, 1) ? 9 : 120), height = pick(1, 9);
    nn_columns g = {.count = pick(1, NN_MAX_COLUMNS), .rows = pick(1, 5)};
    size_t stride = g.count + pick(0, 3);
    float *plane = floats(width * height, 1), *out = floats((g.rows - 1) * stride + g.count, 0);
    float step = check_random(&seed, -0.5F, 2.5F), slope = check_random(&seed, -0.05F, 0.05F);
    float left = check_random(&seed, -3, (float)width / 2), top = check_random(&seed, -2, 4);
    for (size_t i = 0; i < g.count; i++) {
        g.x[i] = left + step * (float)i, g.y[i] = top + slope * (float)i;
        g.dx[i] = -slope, g.dy[i] = 0.7F + slope * (float)i / 8;
    }
    g.x[pick(0, g.count - 1)] = (float[]){NAN, INFINITY, 0}[pick(0, 2)];
    k->sample_columns(plane, (int)width, (int)height, &g, out, stride);
    for (size_t row = 0; row < g.rows; row++)
        for (size_t i = 0; i < g.count; i++)
            expect(out[row * stride + i],
                   bilinear(plane, width, height, g.x[i] + (double)g.dx[i] * row,
                            g.y[i] + (double)g.dy[i] * row),
                   3e-5);
}

int main(void)
{
#define TEST(name, rounds)                                                                         \
    {                                                                                              \
#name, name, rounds                                                                        \
    }
    static const struct {
        const char *name;
        void (*run)(void);
        int rounds;
    } tests[] = {TEST(multiply_floats, 300), TEST(multiply_words, 40), TEST(multiply_bytes, 400),
                 TEST(winograd_bytes, 60),   TEST(depthwise, 100),     TEST(winograd_floats, 40),
                 TEST(gru_gates, 100),       TEST(elementwise, 200),   TEST(conversions, 100),
                 TEST(transpose, 60),        TEST(sample, 150),        TEST(sample_columns, 100)};
    const nn_kernels *tables[NN_MAX_TABLES];
    for (size_t table = 0, count = nn_kernels_available(tables); table < count; table++) {
        k = tables[table];
        printf("%s ", k->name);
        for (size_t i = 0; i < OCR_COUNT(tests); i++)
            for (int round = 0; round < tests[i].rounds; round++) {
                seed = 1000 * i + (size_t)round;
                wrong = 0;
                tests[i].run();
                CHECK(wrong == 0, "%s on %s, round %d", tests[i].name, k->name, round);
                for (; mappings > 0; mappings--)
                    munmap(mapping[mappings - 1].at, mapping[mappings - 1].size);
                nn_arena_reset(&arena);
            }
    }
    nn_arena_free(&arena);
    return check_report("kernels");
}
