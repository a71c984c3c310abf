/* Conv: chooses a method and packs the weights for it. */
#include "nn/ops/conv.h"
#include "nn/ops/ops.h"

/* With fewer channels, Winograd's transforms cost more than they save. */
enum { WINOGRAD_CHANNELS = 16 };

static bool suits_winograd(const nn_node *node, const nn_tensor *w)
{
    return w->rank == 4 && w->dim[2] == 3 && w->dim[3] == 3 && w->dim[0] >= WINOGRAD_CHANNELS &&
           w->dim[1] >= WINOGRAD_CHANNELS && nn_list_is_all(node, "strides", 1) &&
           nn_list_is_all(node, "dilations", 1);
}

static nn_conv_method choose_method(const nn_node *node, const nn_tensor *w, size_t groups)
{
    if (w->type != NN_F32)
        return NN_CONV_DIRECT;
    if (groups > 1)
        return w->dim[1] == 1 && (size_t)w->dim[0] == groups ? NN_CONV_DEPTHWISE : NN_CONV_DIRECT;
    return suits_winograd(node, w) ? NN_CONV_WINOGRAD : NN_CONV_DIRECT;
}

/* The weights of `count` output channels from `first` on. */
static nn_weights describe(const nn_call *call, size_t groups, size_t first, size_t count)
{
    const nn_tensor *w = call->in[1];
    size_t depth = nn_span(w, 1, w->rank);
    nn_weights weights = nn_weights_of(
        &call->node->fused, (const char *)w->data + first * depth * nn_type_size(w->type), first);
    weights.columns = count;
    weights.column_stride = depth;
    weights.taps = weights.channel_stride = nn_span(w, 2, w->rank);
    weights.tap_stride = 1;
    weights.channels = (size_t)w->dim[1];
    weights.bias = call->in[2] ? (const float *)call->in[2]->data + first : NULL;
    /* The taps of a kernel row usually lie side by side in the input. */
    bool dense = groups == 1 && nn_list_is_all(call->node, "dilations", 1);
    weights.segments = dense ? nn_span(w, 2, w->rank - 1) : weights.taps;
    return weights;
}

static ocr_status pack_depthwise(nn_call *call, const nn_weights *w, nn_filter *filter)
{
    size_t padded = nn_round_up(w->columns, NN_MAX_LANES);
    if (!(filter->weights = nn_lasting(call, w->taps * padded, sizeof(float))))
        return ocr_no_memory(call->err);
    for (size_t tap = 0; tap < w->taps; tap++)
        for (size_t channel = 0; channel < w->columns; channel++)
            filter->weights[tap * padded + channel] = nn_column_weight(w, channel, tap, 0);
    return OCR_OK;
}

static ocr_status pack_filter(nn_call *call, nn_filter *filter)
{
    size_t features = (size_t)filter->shape.dim[0], each = features / filter->groups;
    if (filter->method == NN_CONV_DIRECT) {
        if (!(filter->matrix = nn_lasting(call, filter->groups, sizeof(nn_matrix))))
            return ocr_no_memory(call->err);
        for (size_t group = 0; group < filter->groups; group++) {
            nn_weights weights = describe(call, filter->groups, group * each, each);
            weights.may_round = call->may_round;
            NN_TRY(nn_pack_matrix(call, &weights, &filter->matrix[group]));
        }
        return OCR_OK;
    }
    nn_weights weights = describe(call, filter->groups, 0, features);
    if (!(filter->bias = nn_lasting(call, nn_round_up(features, NN_MAX_LANES), sizeof(float))))
        return ocr_no_memory(call->err);
    for (size_t i = 0; i < features; i++)
        filter->bias[i] = nn_column_bias(&weights, i);
    return filter->method == NN_CONV_DEPTHWISE ? pack_depthwise(call, &weights, filter)
                                               : nn_winograd_pack(call, &weights, filter);
}

static ocr_status pack(nn_call *call)
{
    const nn_tensor *w = call->in[1], *bias = call->in[2];
    NN_TRY(nn_expect_type(call, 1, call->node->fused.weight_scale[0] ? NN_I8 : NN_F32));
    NN_TRY(nn_expect_type(call, 2, NN_F32));
    size_t groups = (size_t)nn_attr_int(call->node, "group", 1);
    if (w->rank < 3 || !nn_count(w) || (size_t)w->dim[0] % groups ||
        (bias && nn_count(bias) != (size_t)w->dim[0]))
        return nn_invalid(call, "the weights, bias and group do not fit each other");
    nn_filter *filter = nn_lasting(call, 1, sizeof *filter);
    if (!filter)
        return ocr_no_memory(call->err);
    *filter =
        (nn_filter){.method = choose_method(call->node, w, groups), .shape = *w, .groups = groups};
    call->packed = filter;
    if (w->type == NN_I8 && suits_winograd(call->node, w))
        NN_TRY(nn_words_prepare(call, filter));
    return pack_filter(call, filter);
}

void nn_conv_pool(const nn_convolution *conv, const float *band, size_t row_stride, size_t width,
                  float *out)
{
    size_t rows = (size_t)conv->fused->pool[0], columns = (size_t)conv->fused->pool[1], offsets[4];
    for (size_t i = 0; i < rows * columns; i++)
        offsets[i] = (i / columns * row_stride + i % columns * conv->features) * sizeof(float);
    conv->kernels->max_pool(&(nn_depthwise){band, width / columns, conv->features,
                                            columns * conv->features, rows * columns, offsets,
                                            .out = out});
}

/* Drops the pixels that the pool does not read, and gives `out` the pooled size. */
static ocr_status shrink_for_pool(const nn_call *call, nn_window *window, nn_tensor *out)
{
    for (int i = 0; i < 2; i++) {
        int size = call->node->fused.pool[i];
        if (!(out->dim[1 + i] /= size))
            return nn_invalid(call, "its result is smaller than the pool behind it");
        window->axis[NN_HEIGHT + i].out = out->dim[1 + i] * size;
    }
    return OCR_OK;
}

static ocr_status run(nn_call *call)
{
    const nn_filter *filter = call->packed;
    const nn_fused *fused = &call->node->fused;
    const nn_tensor *residual = call->in[NN_RESIDUAL];
    nn_convolution conv = {.kernels = call->kernels,
                           .fused = fused,
                           .filter = filter,
                           .features = (size_t)filter->shape.dim[0],
                           .in = call->in[0]->data,
                           .residual = residual ? residual->data : NULL};
    NN_TRY(nn_expect_type(call, 0, fused->input.scale != 0 ? NN_U8 : NN_F32));
    NN_TRY(nn_window_slide(call, &filter->shape, &conv.window));
    size_t channels = (size_t)filter->shape.dim[1] * filter->groups;
    if (conv.window.channels != channels)
        return nn_invalid(call, "the input has %zu channels and the weights take %zu",
                          conv.window.channels, channels);
    nn_tensor out =
        nn_window_output(&conv.window, fused->output.scale != 0 ? NN_U8 : NN_F32, conv.features);
    if (residual && (!nn_same_shape(residual, &out) || residual->type != out.type))
        return nn_invalid(call, "the tensor added to its result has another shape or type");
    if (fused->pool[0])
        NN_TRY(shrink_for_pool(call, &conv.window, &out));
    NN_TRY(nn_output(call, 0, &out));
    conv.out = out.data;
    if (!nn_count(&out))
        return OCR_OK;
    if (nn_words_ready(&conv))
        return nn_conv_winograd_bytes(call, &conv);
    return filter->method == NN_CONV_WINOGRAD ? nn_conv_winograd(call, &conv)
                                              : nn_conv_direct(call, &conv);
}

const nn_op nn_op_conv = {.name = "Conv",
                          .attributes = "auto_pad dilations group kernel_shape pads strides",
                          .required = 2,
                          .inputs = 3,
                          .layout = NN_CHANNELS_LAST,
                          .weights = 1 << 1 | 1 << 2,
                          .check = nn_check_window,
                          .pack = pack,
                          .run = run};
