/* Convolution straight from the image, in patches that stay in cache. A patch that reaches over the
 * edge is copied with its padding first, so the kernels see no borders. */
#include "nn/ops/conv.h"

enum { PATCH_BYTES = 192 << 10, PATCH_ROWS = 8, WIDTH_STEP = 60 /* whole register tiles */ };

typedef struct {
    nn_convolution conv;
    size_t in_size, out_size; /* of an element */
    int64_t rows, columns;    /* output pixels in a patch */
    int64_t box[NN_SPATIAL];  /* the input pixels around one, or the whole image if not copied */
    bool copies;
    size_t bands, strips;
    size_t unpooled_size; /* the bytes at the start of the scratch that wait for a fused pool */
    size_t *offsets;
} plan;

static void run_row(const plan *p, const char *in, size_t count, char *out, const void *residual)
{
    const nn_convolution *conv = &p->conv;
    const nn_filter *filter = conv->filter;
    size_t channels = conv->window.channels;
    size_t step = (size_t)conv->window.axis[NN_WIDTH].stride * channels;
    if (filter->method == NN_CONV_DEPTHWISE) {
        conv->kernels->depthwise(&(nn_depthwise){(const float *)in, count, channels, step,
                                                 nn_span(&filter->shape, 2, filter->shape.rank),
                                                 p->offsets, filter->weights, filter->bias,
                                                 &conv->fused->activation, (float *)out});
        return;
    }
    nn_product product = nn_product_of(conv->fused);
    product.rows = count;
    product.a_stride = step * p->in_size;
    product.offsets = p->offsets;
    product.out_stride = conv->features;
    product.residual = residual;
    for (size_t group = 0; group < filter->groups; group++) {
        product.b = &filter->matrix[group];
        product.a = in + group * (channels / filter->groups) * p->in_size;
        product.out = out + group * product.b->columns * p->out_size;
        nn_multiply(conv->kernels, &product);
    }
}

/* The rows that make one row of the pool, a few pixels at a time. */
static void run_pooled(const plan *p, const char *in, size_t in_row, size_t count, float *band,
                       float *out)
{
    const nn_convolution *conv = &p->conv;
    size_t step = (size_t)conv->window.axis[NN_WIDTH].stride * conv->window.channels * p->in_size;
    size_t band_row = WIDTH_STEP * conv->features;
    for (size_t x = 0; x < count; x += WIDTH_STEP) {
        size_t width = OCR_MIN(count - x, WIDTH_STEP);
        for (size_t y = 0; y < (size_t)conv->fused->pool[0]; y++)
            run_row(p, in + y * in_row + x * step, width, (char *)(band + y * band_row), NULL);
        nn_conv_pool(conv, band, band_row, width,
                     out + x / (size_t)conv->fused->pool[1] * conv->features);
    }
}

static void run_patch(const void *context, size_t index, void *scratch)
{
    const plan *p = context;
    const nn_window *w = &p->conv.window;
    const nn_extent *depth = &w->axis[NN_DEPTH], *height = &w->axis[NN_HEIGHT];
    const nn_extent *width = &w->axis[NN_WIDTH];
    int64_t x = (int64_t)(index % p->strips) * p->columns;
    int64_t y = (int64_t)(index / p->strips % p->bands) * p->rows;
    int64_t plane = (int64_t)(index / p->strips / p->bands), z = plane % depth->out;
    int64_t rows = OCR_MIN(p->rows, height->out - y), columns = OCR_MIN(p->columns, width->out - x);
    size_t pixel_size = w->channels * p->in_size;
    const char *in = p->conv.in;
    in += (size_t)(plane / depth->out * depth->in * height->in * width->in) * pixel_size;
    int64_t first[] = {z * depth->stride - depth->before, y * height->stride - height->before,
                       x * width->stride - width->before};
    if (p->copies) {
        char *copy = (char *)scratch + p->unpooled_size;
        nn_window_copy(w, in, pixel_size, first, p->box, p->conv.fused->input.zero, copy);
        in = copy;
    } else {
        in += (size_t)((first[0] * height->in + first[1]) * width->in + first[2]) * pixel_size;
    }
    size_t in_row = (size_t)(height->stride * p->box[NN_WIDTH]) * pixel_size;
    int down = OCR_MAX(p->conv.fused->pool[0], 1), across = OCR_MAX(p->conv.fused->pool[1], 1);
    for (int64_t row = 0; row < rows; row += down, in += (size_t)down * in_row) {
        int64_t pixel = ((plane * height->out + y + row) / down * width->out + x) / across;
        size_t at = (size_t)pixel * p->conv.features * p->out_size;
        char *out = (char *)p->conv.out + at;
        if (p->unpooled_size)
            run_pooled(p, in, in_row, (size_t)columns, scratch, (float *)out);
        else
            run_row(p, in, (size_t)columns, out,
                    p->conv.residual ? (const char *)p->conv.residual + at : NULL);
    }
}

/* A pointwise convolution sees all pixels as one row. */
static void flatten_if_pointwise(nn_window *w)
{
    int64_t pixels = (int64_t)w->batch;
    for (int axis = 0; axis < NN_SPATIAL; axis++) {
        const nn_extent *e = &w->axis[axis];
        if (e->kernel != 1 || e->stride != 1 || e->before || e->after)
            return;
        pixels *= e->in;
    }
    w->batch = 1;
    for (int axis = 0; axis < NN_SPATIAL; axis++)
        w->axis[axis].in = w->axis[axis].out = axis == NN_WIDTH ? pixels : 1;
}

/* The size of each of the fewest equal parts no larger than `most`, as a multiple of `step`. */
static int64_t share(int64_t total, size_t most, size_t step)
{
    size_t parts = nn_ceil_div((size_t)total, OCR_MAX(most, step));
    return OCR_MIN((int64_t)nn_round_up(nn_ceil_div((size_t)total, parts), step), total);
}

static void choose_patch(plan *p)
{
    const nn_window *w = &p->conv.window;
    const nn_extent *height = &w->axis[NN_HEIGHT], *width = &w->axis[NN_WIDTH];
    p->rows = share(height->out, PATCH_ROWS, p->unpooled_size ? 2 : 1);
    size_t column_size = w->channels * p->in_size * (size_t)width->stride;
    p->columns = share(width->out, PATCH_BYTES / column_size / (size_t)nn_reach(height, p->rows),
                       WIDTH_STEP);
    p->bands = nn_ceil_div((size_t)height->out, (size_t)p->rows);
    p->strips = nn_ceil_div((size_t)width->out, (size_t)p->columns);
    /* The byte kernels read each segment up to a multiple of four. */
    p->copies = p->in_size == 1 && w->channels % 4;
    for (int axis = 0; axis < NN_SPATIAL; axis++)
        p->copies |= w->axis[axis].before || w->axis[axis].after;
    int64_t counts[] = {1, p->rows, p->columns};
    for (int axis = 0; axis < NN_SPATIAL; axis++)
        p->box[axis] = p->copies ? nn_reach(&w->axis[axis], counts[axis]) : w->axis[axis].in;
}

/* Segments start at every tap, or at every kernel row. */
static void find_offsets(const plan *p, size_t segments)
{
    const nn_extent *e = p->conv.window.axis;
    int64_t across = (int64_t)segments / (e[NN_DEPTH].kernel * e[NN_HEIGHT].kernel);
    size_t *offset = p->offsets, pixel_size = p->conv.window.channels * p->in_size;
    for (int64_t z = 0; z < e[NN_DEPTH].kernel; z++)
        for (int64_t y = 0; y < e[NN_HEIGHT].kernel; y++) {
            int64_t row = z * e[NN_DEPTH].dilation * p->box[NN_HEIGHT] + y * e[NN_HEIGHT].dilation;
            for (int64_t x = 0; x < across; x++)
                *offset++ =
                    (size_t)(row * p->box[NN_WIDTH] + x * e[NN_WIDTH].dilation) * pixel_size;
        }
}

ocr_status nn_conv_direct(nn_call *call, const nn_convolution *conv)
{
    const nn_filter *filter = conv->filter;
    const nn_tensor *out = &call->out[0].tensor;
    plan p = {.conv = *conv,
              .in_size = nn_type_size(call->in[0]->type),
              .out_size = nn_type_size(out->type)};
    const nn_window *w = &p.conv.window;
    p.unpooled_size = (size_t)conv->fused->pool[0] * WIDTH_STEP * conv->features * sizeof(float);
    if (!p.unpooled_size)
        flatten_if_pointwise(&p.conv.window);
    choose_patch(&p);
    nn_tensor patch = {
        call->in[0]->type, 4, {p.box[0], p.box[1], p.box[2], (int64_t)w->channels}, 0};
    size_t segments =
        filter->matrix ? filter->matrix->segments : nn_span(&filter->shape, 2, filter->shape.rank);
    if (!nn_shape_valid(&patch) || !(p.offsets = nn_temporary(call, segments, sizeof(size_t))))
        return ocr_no_memory(call->err);
    find_offsets(&p, segments);
    size_t patches = w->batch * (size_t)w->axis[NN_DEPTH].out * p.bands * p.strips;
    size_t work = nn_count(out) * nn_span(&filter->shape, 1, filter->shape.rank);
    return nn_parallel(call, patches, work, p.unpooled_size + (p.copies ? nn_bytes(&patch) + 4 : 0),
                       run_patch, &p);
}
