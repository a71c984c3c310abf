/* ConvTranspose, one output row at a time: each input row that reaches it is multiplied by one row
 * of the kernel, and the products are added at their places. */
#include "nn/ops/conv_transpose.h"
#include "nn/ops/ops.h"

#include <string.h>

typedef nn_conv_transpose_filter filter;
typedef nn_conv_transpose plan;

static ocr_status pack_row(nn_call *call, const filter *f, size_t row, size_t group, float *plain)
{
    const nn_tensor *w = call->in[1];
    size_t channels = (size_t)w->dim[0] / f->groups, each = (size_t)w->dim[1];
    size_t taps = nn_span(w, 2, w->rank), width = (size_t)w->dim[w->rank - 1];
    nn_weights source = nn_weights_of(
        &call->node->fused, (const float *)w->data + group * channels * each * taps, group * each);
    source.column_stride = taps;
    source.tap_stride = 1;
    source.channel_stride = each * taps;
    for (size_t channel = 0, at = 0; channel < channels; channel++)
        for (size_t x = 0; x < width; x++)
            for (size_t feature = 0; feature < each; feature++)
                plain[at++] = nn_column_weight(&source, feature, row * width + x, channel);
    nn_weights weights = nn_weights_of(&(nn_fused){0}, plain, 0);
    weights.columns = weights.channel_stride = width * each;
    weights.column_stride = 1;
    weights.channels = channels;
    return nn_pack_matrix(call, &weights, &f->matrix[row * f->groups + group]);
}

static ocr_status pack(nn_call *call)
{
    const nn_tensor *w = call->in[1], *bias = call->in[2];
    NN_TRY(nn_expect_type(call, 1, NN_F32));
    NN_TRY(nn_expect_type(call, 2, NN_F32));
    size_t groups = (size_t)nn_attr_int(call->node, "group", 1);
    if (w->rank < 3 || !nn_count(w) || (size_t)w->dim[0] % groups ||
        (bias && nn_count(bias) != (size_t)w->dim[1] * groups))
        return nn_invalid(call, "the weights, bias and group do not fit each other");
    size_t rows = nn_span(w, 2, w->rank - 1), features = (size_t)w->dim[1] * groups;
    filter *f = nn_lasting(call, 1, sizeof *f);
    float *plain = nn_temporary(call, nn_count(w), sizeof(float));
    if (!f || !plain)
        return ocr_no_memory(call->err);
    *f = (filter){*w,
                  groups,
                  features,
                  nn_taps_tile(call->node, w),
                  nn_lasting(call, rows * groups, sizeof(nn_matrix)),
                  nn_lasting(call, features, sizeof(float))};
    if (!f->matrix || !f->bias)
        return ocr_no_memory(call->err);
    nn_weights all = nn_weights_of(&call->node->fused, NULL, 0);
    all.bias = bias ? bias->data : NULL;
    for (size_t i = 0; i < features; i++)
        f->bias[i] = nn_column_bias(&all, i);
    call->packed = f;
    if (f->tiled)
        return nn_tiled_pack(call, f);
    for (size_t i = 0; i < rows * groups; i++)
        NN_TRY(pack_row(call, f, i / groups, i % groups, plain));
    return OCR_OK;
}

static void settle_output(const nn_node *node, nn_window *w)
{
    nn_auto_pad mode = nn_auto_pad_of(node);
    for (int axis = 0; axis < NN_SPATIAL; axis++) {
        nn_extent *e = &w->axis[axis];
        int64_t full = nn_reach(e, e->in) + nn_window_attr(node, "output_padding", w, axis, 0);
        e->out = nn_window_attr(node, "output_shape", w, axis,
                                mode >= NN_PAD_SAME_UPPER ? e->in * e->stride : -1);
        if (e->out < 0) {
            e->out = full - e->before - e->after;
            continue;
        }
        int64_t total = OCR_MAX(full - e->out, 0);
        e->before = mode == NN_PAD_SAME_UPPER ? total / 2 : total - total / 2;
    }
}

/* The input position whose tap lands on an output position, or -1. */
static int64_t source_of(const nn_extent *e, int64_t position, int64_t tap)
{
    int64_t at = position + e->before - tap * e->dilation;
    return at >= 0 && at % e->stride == 0 && at / e->stride < e->in ? at / e->stride : -1;
}

static void scatter(const plan *p, const float *products, size_t group, float *row)
{
    const nn_extent *e = &p->window.axis[NN_WIDTH];
    size_t features = p->filter->features, each = features / p->filter->groups;
    for (int64_t x = 0; x < e->in; x++)
        for (int64_t tap = 0; tap < e->kernel; tap++, products += each) {
            int64_t to = x * e->stride + tap * e->dilation - e->before;
            if (to < 0 || to >= e->out)
                continue;
            float *sum = row + (size_t)to * features + group * each;
            p->kernels->arithmetic(NN_ADD, sum, 1, products, 1, sum, each);
        }
}

const float *nn_conv_transpose_input(const plan *p, size_t row, float *scratch)
{
    if (p->fused->input.scale == 0)
        return (const float *)p->in + row * p->in_row;
    p->kernels->dequantize((const uint8_t *)p->in + row * p->in_row, scratch, p->in_row,
                           p->fused->input);
    return scratch;
}

static void add_input_row(const plan *p, size_t index, size_t kernel_row, float *scratch,
                          float *row)
{
    const filter *f = p->filter;
    float *products = scratch + p->in_row;
    const float *in = nn_conv_transpose_input(p, index, scratch);
    for (size_t group = 0; group < f->groups; group++) {
        const nn_matrix *matrix = &f->matrix[kernel_row * f->groups + group];
        p->kernels->multiply_floats(&(nn_product){.b = matrix,
                                                  .a = in + group * matrix->length,
                                                  .rows = (size_t)p->window.axis[NN_WIDTH].in,
                                                  .a_stride = p->window.channels * sizeof(float),
                                                  .out = products,
                                                  .out_stride = matrix->columns});
        scatter(p, products, group, row);
    }
}

static void fill_with_bias(const plan *p, float *row)
{
    memcpy(row, p->filter->bias, p->filter->features * sizeof *row);
    for (size_t done = p->filter->features; done < p->out_row; done *= 2)
        memcpy(row + done, row, OCR_MIN(done, p->out_row - done) * sizeof *row);
}

static void run_row(const void *context, size_t index, void *scratch)
{
    const plan *p = context;
    const nn_extent *depth = &p->window.axis[NN_DEPTH], *height = &p->window.axis[NN_HEIGHT];
    size_t rows = (size_t)(depth->out * height->out), image = index / rows;
    int64_t z = (int64_t)(index % rows) / height->out, y = (int64_t)index % height->out;
    float *row = p->fused->planar ? (float *)scratch + p->in_row + p->product_row
                                  : p->out + index * p->out_row;
    fill_with_bias(p, row);
    for (int64_t tap = 0; tap < depth->kernel * height->kernel; tap++) {
        int64_t from_z = source_of(depth, z, tap / height->kernel);
        int64_t from_y = source_of(height, y, tap % height->kernel);
        if (from_z >= 0 && from_y >= 0)
            add_input_row(p, (size_t)(((int64_t)image * depth->in + from_z) * height->in + from_y),
                          (size_t)tap, scratch, row);
    }
    const nn_activation *activation = nn_product_of(p->fused).activation;
    if (activation)
        p->kernels->activate(activation, row, row, p->out_row);
    size_t features = p->filter->features, width = p->out_row / features;
    if (p->fused->planar)
        p->kernels->transpose(row, features,
                              p->out + (image * features * rows + index % rows) * width,
                              rows * width, width, features, sizeof(float));
}

static ocr_status run(nn_call *call)
{
    const filter *f = call->packed;
    plan p = {call->kernels, &call->node->fused, f, .in = call->in[0]->data};
    nn_window *w = &p.window;
    NN_TRY(nn_expect_type(call, 0, p.fused->input.scale != 0 ? NN_U8 : NN_F32));
    NN_TRY(nn_window_read(call, &f->shape, w));
    if (w->channels != (size_t)f->shape.dim[0])
        return nn_invalid(call, "the input's channels do not fit the weights");
    settle_output(call->node, w);
    nn_tensor out = nn_window_output(w, NN_F32, f->features);
    if (p.fused->planar) {
        memmove(out.dim + 2, out.dim + 1, (size_t)w->rank * sizeof *out.dim);
        out.dim[1] = (int64_t)f->features;
    }
    NN_TRY(nn_output(call, 0, &out));
    if (!nn_count(&out))
        return OCR_OK;
    const nn_extent *width = &w->axis[NN_WIDTH];
    p.out = out.data;
    p.in_row = (size_t)width->in * w->channels;
    p.product_row = (size_t)width->in * f->matrix->columns;
    p.out_row = (size_t)width->out * f->features;
    if (f->tiled)
        return nn_tiled_run(call, &p);
    return nn_parallel(call, nn_count(&out) / p.out_row, nn_count(&out) * w->channels,
                       (p.in_row + p.product_row + p.out_row) * sizeof(float), run_row, &p);
}

const nn_op nn_op_conv_transpose = {
    .name = "ConvTranspose",
    .attributes = "auto_pad dilations group kernel_shape output_padding output_shape pads strides",
    .required = 2,
    .inputs = 3,
    .layout = NN_CHANNELS_LAST,
    .weights = 1 << 1 | 1 << 2,
    .check = nn_check_window,
    .pack = pack,
    .run = run};
