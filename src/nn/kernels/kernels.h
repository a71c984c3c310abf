/* The inner loops, as one table for each instruction set. They cannot fail, and touch no byte
 * outside their arguments. */
#ifndef OCR_NN_KERNELS_KERNELS_H
#define OCR_NN_KERNELS_KERNELS_H

#include "nn/nn.h"

/* real = (byte - zero) * scale. A scale of 0 means that the data is float. */
typedef struct {
    float scale;
    int zero;
} nn_quant;

typedef enum {
    NN_LINEAR,
    NN_CLAMP,        /* from alpha to beta */
    NN_LEAKY,        /* with slope alpha below 0 */
    NN_HARD_SIGMOID, /* alpha x + beta, from 0 to 1 */
    NN_HARD_SWISH,   /* x times that */
    NN_SIGMOID,
    NN_SWISH,
    NN_TANH,
    NN_ERF,
    NN_GELU,
} nn_curve;

/* curve(x) * scale + shift */
typedef struct {
    nn_curve curve;
    float alpha, beta, scale, shift;
} nn_activation;
#define NN_NO_ACTIVATION ((nn_activation){.curve = NN_LINEAR, .scale = 1})

static inline bool nn_is_plain(const nn_activation *activation)
{
    return activation->scale == 1 && activation->shift == 0;
}

/* Whether it does no more than limit its input. */
static inline bool nn_is_clamp(const nn_activation *activation)
{
    return nn_is_plain(activation) && activation->curve <= NN_CLAMP;
}

/* The largest size of an int8 weight: two products with a byte then fit 16 bits. */
enum { NN_WEIGHT_LIMIT = 64, NN_MAX_LANES = 16 };

/* Floats that are multiplied as 16-bit words: the Euclidean norms that a row and a column are
 * scaled to at most. With what rounding adds, their product stays below 2^31, and so does every
 * sum. */
enum { NN_ROW_NORM = 32700, NN_COLUMN_NORM = 65400, NN_MAX_WORD_DEPTH = 2048 };

typedef enum { NN_FLOATS, NN_BYTES, NN_WORDS } nn_number;

/* Weights in the order that the multiply kernels read them: panels of `panel` columns, the last
 * one narrower, all padded with zeros to whole vectors. A panel holds [depth][column] floats,
 * [depth / 2][column][2] words or [depth / 4][column][4] bytes. The depth is `segments` runs of
 * `length` values; words have one run, of an even length. */
typedef struct {
    nn_number kind;
    size_t columns, panel, segments, length;
    void *data;
    float *bias;
    /* With int8: column = (start + sum of products) * scale + bias. Words have no start. */
    int32_t *start;
    float *scale;
    void *centres; /* from the kernel `find_centres`, where there is one */
} nn_matrix;

/* Without a byte dot product, the products of this many values of the depth are added in 16 bits.
 */
enum { NN_RUN = 16 };

static inline size_t nn_centres_size(const nn_matrix *b, size_t padded_columns)
{
    return padded_columns * 4 * (1 + b->segments * (b->length / NN_RUN));
}

/* out = activation(a * b + residual), for `rows` rows. */
typedef struct {
    const nn_matrix *b;
    const void *a;
    size_t rows, a_stride; /* in bytes */
    const size_t *offsets; /* of each segment in a row of a, in bytes; NULL for one segment */
    void *out;
    size_t out_stride;               /* in elements, also for the residual */
    const void *residual;            /* optional; of out's type; not from int8 to float */
    const nn_activation *activation; /* optional; only with float output */
    /* With int8 weights: out is bytes, rounded and no less than `least`. */
    bool to_bytes;
    int least;
    float residual_scale;
} nn_product;

/* One output row of a depthwise convolution with the channels last. */
typedef struct {
    const float *in;
    size_t pixels, channels, step; /* floats between the inputs of neighbouring pixels */
    size_t taps;
    const size_t *offsets;       /* of each tap, in bytes */
    const float *weights, *bias; /* [taps][padded channels], padded to NN_MAX_LANES */
    const nn_activation *activation;
    float *out;
} nn_depthwise;

/* One tile of Winograd's F(4x4, 3x3), between an image with the channels last and 36 planes. */
typedef struct {
    float *image; /* the tile's first pixel; the input has 6x6 of them */
    size_t channels, row_stride;
    float *planes; /* with the channels padded to NN_MAX_LANES */
    size_t plane_stride;
    /* The output only: the part of the 4x4 pixels that is inside the image, and what is applied. */
    size_t height, width;
    const float *bias, *residual;
    float low, high;
} nn_tile;

/* The same method on int8, for whole blocks of tiles. The channels and the columns are multiples of
 * twice the lanes. With more channels than this, 64 times a sum could overflow. */
enum { NN_WORD_CHANNELS = 224, NN_WORD_TILES = 4 /* that go together */ };

typedef struct {
    const uint8_t *rows[6]; /* of six input pixels */
    size_t at;              /* of the first pixel in the output and the residual */
    size_t height, width;   /* the part of the 4x4 pixels that is inside the image */
} nn_byte_tile;

typedef struct {
    nn_product product;   /* of the direct method, to bytes, without `a` and `rows` */
    const int16_t *words; /* 36 for each channel and column, made from product.b; aligned to 64 */
    const nn_byte_tile *tiles;
    size_t count, row_stride; /* of the output */
    void *scratch;            /* aligned to 64 */
} nn_byte_block;

static inline size_t nn_byte_block_scratch(size_t count, size_t channels)
{
    size_t tiles = (count + NN_WORD_TILES - 1) / NN_WORD_TILES * NN_WORD_TILES;
    return 36 * (tiles * (2 * channels + 8 * (size_t)NN_MAX_LANES) + 128);
}

/* The end of a GRU step for one sequence. x and h hold the products of the input and of the state
 * for the gates z, r and candidate. */
typedef struct {
    size_t size;
    const float *x, *h;
    bool reset_applied; /* h's candidate part was made from the reset state */
    float *state, *copy;
    uint8_t *bytes; /* optional: the new state times NN_STATE_STEPS, plus 128 */
} nn_gates;
enum { NN_STATE_STEPS = 127 };

typedef enum { NN_ADD, NN_SUB, NN_MUL, NN_DIV, NN_MAX, NN_MIN } nn_arithmetic;

struct nn_kernels {
    const char *name;
    size_t lanes;                       /* floats in a vector */
    size_t float_vectors, byte_vectors; /* the widest panels */
    int byte_offset;                    /* what multiply_bytes takes off each byte of a */
    bool has_byte_dot;                  /* one instruction adds four products of bytes */

    void (*multiply_floats)(const nn_product *product);
    void (*multiply_bytes)(const nn_product *product);
    /* Takes and gives floats. NULL where it would be no faster than multiply_floats. */
    void (*multiply_words)(const nn_product *product);
    /* Fills b->centres from the weights. NULL where multiply_bytes needs none. */
    void (*find_centres)(const nn_matrix *b);
    void (*depthwise)(const nn_depthwise *row);
    void (*max_pool)(const nn_depthwise *row); /* without weights, bias and activation */
    void (*winograd_in)(const nn_tile *tile);
    void (*winograd_out)(const nn_tile *tile);
    /* Both NULL where 16-bit products are too slow to gain anything. */
    void (*winograd_words)(const nn_matrix *b, int16_t *words);
    void (*winograd_bytes)(const nn_byte_block *block);
    void (*gru_gates)(const nn_gates *gates);

    /* In these, out may be an input. A step is 1, or 0 to repeat one value. */
    void (*activate)(const nn_activation *activation, const float *in, float *out, size_t count);
    void (*arithmetic)(nn_arithmetic kind, const float *a, size_t a_step, const float *b,
                       size_t b_step, float *out, size_t count);
    void (*softmax)(const float *in, float *out, size_t count, bool logarithm); /* count > 0 */
    float (*sum)(const float *in, size_t count);

    void (*quantize)(const float *in, uint8_t *out, size_t count, nn_quant quant);
    void (*dequantize)(const uint8_t *in, float *out, size_t count, nn_quant quant);
    /* quant holds those of a, b and out. */
    void (*add_bytes)(const uint8_t *a, const uint8_t *b, uint8_t *out, size_t count,
                      const nn_quant quant[3]);

    /* out[column * out_stride + row] = in[row * in_stride + column], for elements of 1, 4 or 8
     * bytes.
     */
    void (*transpose)(const void *in, size_t in_stride, void *out, size_t out_stride, size_t rows,
                      size_t columns, size_t size);
    /* Each lane of the vectors in `in` holds one column's bytes as [channel][tap]. They go to
     * vectors `out_stride` bytes apart as [tap][channel]. The channels are a multiple of four. */
    void (*regroup)(const void *in, size_t taps, size_t channels, void *out, size_t out_stride);
    /* GridSample on one plane: linear, border padding, align_corners off. `grid` holds `count`
     * (x, y) pairs, from -1 to 1 across the plane. */
    void (*sample)(const float *plane, int width, int height, const float *grid, size_t count,
                   float *out);
    void (*sample_columns)(const float *plane, int width, int height, const nn_columns *grid,
                           float *out, size_t stride);
};

/* Every table that this processor runs, the best last. Returns their number. */
enum { NN_MAX_TABLES = 5 };
size_t nn_kernels_available(const nn_kernels *tables[NN_MAX_TABLES]);

#endif
