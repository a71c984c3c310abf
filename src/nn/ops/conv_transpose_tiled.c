/* ConvTranspose with strides as large as the kernel: each input pixel makes its own block of the
 * output, in one matrix product. */
#include "nn/ops/conv_transpose.h"

bool nn_taps_tile(const nn_node *node, const nn_tensor *w)
{
    if (w->rank != 4 || nn_attr_int(node, "group", 1) != 1 || nn_attr(node, "output_shape") ||
        (node->fused.planar && w->dim[3] > 2)) /* the transpose kernel's largest element */
        return false;
    const nn_tensor *strides = nn_attr(node, "strides");
    return strides && nn_count(strides) == 2 && nn_get_int(strides, 0) == w->dim[2] &&
           nn_get_int(strides, 1) == w->dim[3] && nn_list_is_all(node, "dilations", 1) &&
           nn_list_is_all(node, "pads", 0) && nn_list_is_all(node, "output_padding", 0);
}

ocr_status nn_tiled_pack(nn_call *call, nn_conv_transpose_filter *f)
{
    const nn_tensor *w = &f->shape;
    bool planar = call->node->fused.planar;
    size_t channels = (size_t)w->dim[0], width = (size_t)w->dim[3], taps = nn_span(w, 2, 4);
    size_t columns = taps * f->features, row = width * f->features;
    float *plain = nn_temporary(call, (channels + 1) * columns, sizeof(float));
    if (!plain)
        return ocr_no_memory(call->err);
    float *bias = plain + channels * columns;
    nn_weights source = nn_weights_of(&call->node->fused, w->data, 0);
    source.column_stride = taps;
    source.tap_stride = 1;
    source.channel_stride = columns;
    for (size_t i = 0; i < columns; i++) {
        size_t feature = planar ? i % row / width : i % f->features;
        size_t tap = planar ? i / row * width + i % width : i / f->features;
        bias[i] = f->bias[feature];
        for (size_t channel = 0; channel < channels; channel++)
            plain[channel * columns + i] = nn_column_weight(&source, feature, tap, channel);
    }
    size_t each = planar ? columns : row;
    for (size_t first = 0; first < columns; first += each) {
        nn_weights weights = nn_weights_of(&(nn_fused){0}, plain + first, 0);
        weights.columns = each;
        weights.column_stride = 1;
        weights.channels = channels;
        weights.channel_stride = columns;
        weights.bias = bias + first;
        NN_TRY(nn_pack_matrix(call, &weights, &f->matrix[first / each]));
    }
    return OCR_OK;
}

static void run_row(const void *context, size_t index, void *scratch)
{
    const nn_conv_transpose *p = context;
    const nn_conv_transpose_filter *f = p->filter;
    const nn_extent *height = &p->window.axis[NN_HEIGHT], *width = &p->window.axis[NN_WIDTH];
    size_t rows = (size_t)height->kernel, pair = (size_t)width->kernel;
    nn_product product = nn_product_of(p->fused);
    product.a = nn_conv_transpose_input(p, index, scratch);
    product.rows = (size_t)width->in;
    product.a_stride = p->window.channels * sizeof(float);
    product.out_stride = f->matrix->columns;
    float *products = (float *)scratch + p->in_row;
    for (size_t y = 0; y < (p->fused->planar ? 1 : rows); y++) {
        product.b = &f->matrix[y];
        product.out = p->fused->planar ? products : p->out + (index * rows + y) * p->out_row;
        p->kernels->multiply_floats(&product);
    }
    size_t image = index / (size_t)height->in, top = index % (size_t)height->in * rows;
    size_t plane = (size_t)(height->out * width->out);
    for (size_t y = 0; y < rows && p->fused->planar; y++)
        p->kernels->transpose(products + y * pair * f->features, rows * f->features,
                              p->out + image * f->features * plane + (top + y) * (size_t)width->out,
                              plane / pair, product.rows, f->features, pair * sizeof(float));
}

ocr_status nn_tiled_run(nn_call *call, const nn_conv_transpose *p)
{
    size_t rows = p->window.batch * (size_t)p->window.axis[NN_HEIGHT].in;
    return nn_parallel(call, rows, nn_count(&call->out[0].tensor) * p->window.channels,
                       (p->in_row + p->product_row) * sizeof(float), run_row, p);
}
