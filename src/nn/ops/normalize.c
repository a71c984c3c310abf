/* BatchNormalization, LayerNormalization and ai.onnx.ml's Normalizer. */
#include "nn/ops/ops.h"
#include "nn/ops/walk.h"

#include <math.h>
#include <strings.h>

static ocr_status check_batch_norm(nn_node *node, ocr_error *err)
{
    if (nn_attr_int(node, "training_mode", 0))
        return nn_refuse(node, err, "training_mode=1 is not supported");
    return nn_attr_int(node, "spatial", 1) ? OCR_OK
                                           : nn_refuse(node, err, "spatial=0 is not supported");
}

void nn_batch_norm_affine(const nn_node *node, const nn_tensor *const parameters[4], size_t channel,
                          float *scale, float *shift)
{
    double variance = nn_get_real(parameters[3], channel) + nn_attr_float(node, "epsilon", 1e-5F);
    double factor = nn_get_real(parameters[0], channel) / sqrt(variance);
    *scale = (float)factor;
    *shift =
        (float)(nn_get_real(parameters[1], channel) - nn_get_real(parameters[2], channel) * factor);
}

static ocr_status run_batch_norm(nn_call *call)
{
    nn_tensor out = *call->in[0];
    int axis = nn_stored_axis(call->node, 1, out.rank);
    NN_TRY(nn_expect_type(call, 0, NN_F32));
    for (int i = 1; i <= 4; i++)
        if (axis < 0 || nn_count(call->in[i]) != (size_t)out.dim[axis])
            return nn_invalid(call, "the parameters do not fit the input's channels");
    size_t channels = (size_t)out.dim[axis], inner = nn_span(&out, axis + 1, out.rank);
    float *scale = nn_temporary(call, 2 * channels, sizeof(float));
    if (!scale)
        return ocr_no_memory(call->err);
    float *shift = scale + channels;
    for (size_t i = 0; i < channels; i++)
        nn_batch_norm_affine(call->node, call->in + 1, i, &scale[i], &shift[i]);
    NN_TRY(nn_output(call, 0, &out));
    /* A row is a pixel's channels, or a plane of one channel. */
    size_t length = inner == 1 ? channels : inner, step = inner == 1, count = nn_count(&out);
    for (size_t at = 0; at < count; at += length) {
        size_t channel = at / inner % channels;
        float *row = (float *)out.data + at;
        call->kernels->arithmetic(NN_MUL, (const float *)call->in[0]->data + at, 1, scale + channel,
                                  step, row, length);
        call->kernels->arithmetic(NN_ADD, row, 1, shift + channel, step, row, length);
    }
    return OCR_OK;
}

/* Scale or B, broadcast to the normalised axes. */
static ocr_status spread_parameter(nn_call *call, int input, int axis, const float **data)
{
    nn_tensor shape = *call->in[0];
    for (int i = 0; i < axis; i++)
        shape.dim[i] = 1;
    nn_tensor wide = shape;
    NN_TRY(nn_expect_type(call, input, NN_F32));
    if (!nn_broadcast_shape(&wide, call->in[input]) || !nn_same_shape(&wide, &shape))
        return nn_invalid(call, "Scale or B does not fit the normalised axes");
    if (!(*data = wide.data = nn_temporary(call, nn_count(&wide), sizeof(float))))
        return ocr_no_memory(call->err);
    nn_copy_broadcast(call->kernels, call->in[input], &wide);
    return OCR_OK;
}

static ocr_status run_layer_norm(nn_call *call)
{
    const nn_kernels *k = call->kernels;
    nn_tensor out = *call->in[0], statistics[2] = {out, out};
    int axis = nn_stored_axis(call->node, nn_attr_int(call->node, "axis", -1), out.rank);
    if (axis < 0)
        return nn_invalid(call, "axis is out of range");
    const float *scale, *bias = NULL;
    NN_TRY(nn_expect_type(call, 0, NN_F32));
    NN_TRY(spread_parameter(call, 1, axis, &scale));
    if (call->in[2])
        NN_TRY(spread_parameter(call, 2, axis, &bias));
    NN_TRY(nn_output(call, 0, &out));
    for (int i = 1; i < call->node->outputs; i++) {
        for (int inner = axis; inner < out.rank; inner++)
            statistics[i - 1].dim[inner] = 1;
        NN_TRY(nn_output(call, i, &statistics[i - 1]));
    }
    size_t length = nn_span(&out, axis, out.rank), rows = nn_span(&out, 0, axis);
    float epsilon = nn_attr_float(call->node, "epsilon", 1e-5F);
    for (size_t row = 0; row < rows; row++) {
        const float *x = (const float *)call->in[0]->data + row * length;
        float *y = (float *)out.data + row * length, found[2] = {k->sum(x, length) / (float)length};
        k->arithmetic(NN_SUB, x, 1, &found[0], 0, y, length);
        k->arithmetic(NN_MUL, y, 1, y, 1, y, length);
        found[1] = 1 / sqrtf(k->sum(y, length) / (float)length + epsilon);
        k->arithmetic(NN_SUB, x, 1, &found[0], 0, y, length);
        k->arithmetic(NN_MUL, y, 1, &found[1], 0, y, length);
        k->arithmetic(NN_MUL, y, 1, scale, 1, y, length);
        if (bias)
            k->arithmetic(NN_ADD, y, 1, bias, 1, y, length);
        for (int i = 0; i < 2 && i + 1 < call->node->outputs; i++)
            nn_set_real(&statistics[i], row, found[i]);
    }
    return OCR_OK;
}

enum { NORM_MAX, NORM_L1, NORM_L2 };

static int norm_of(const nn_node *node)
{
    static const char *const names[] = {"MAX", "L1", "L2"};
    for (int i = 0; i < (int)OCR_COUNT(names); i++)
        if (strcasecmp(nn_attr_text(node, "norm", "MAX"), names[i]) == 0)
            return i;
    return -1;
}

static ocr_status check_normalizer(nn_node *node, ocr_error *err)
{
    if (norm_of(node) < 0)
        return nn_refuse(node, err, "norm=%s is not supported", nn_attr_text(node, "norm", ""));
    return OCR_OK;
}

static ocr_status run_normalizer(nn_call *call)
{
    const nn_tensor *in = call->in[0];
    nn_tensor out = *in;
    out.type = NN_F32;
    NN_TRY(nn_output(call, 0, &out));
    int norm = norm_of(call->node);
    size_t length = in->rank ? (size_t)in->dim[in->rank - 1] : 1, count = nn_count(in);
    for (size_t row = 0; row < count; row += length) {
        double total = 0;
        for (size_t i = row; i < row + length; i++) {
            double size = fabs(nn_get_real(in, i));
            total = norm == NORM_MAX ? fmax(total, size)
                                     : total + (norm == NORM_L2 ? size * size : size);
        }
        total = fmax(total, 1e-12);
        for (size_t i = row; i < row + length; i++)
            nn_set_real(&out, i, nn_get_real(in, i) / (norm == NORM_L2 ? sqrt(total) : total));
    }
    return OCR_OK;
}

const nn_op nn_op_batch_normalization = {.name = "BatchNormalization",
                                         .attributes =
                                             "epsilon is_test momentum spatial training_mode",
                                         .required = 5,
                                         .inputs = 5,
                                         .layout = NN_ANY_ORDER,
                                         .check = check_batch_norm,
                                         .run = run_batch_norm};
const nn_op nn_op_layer_normalization = {.name = "LayerNormalization",
                                         .attributes = "axis epsilon stash_type",
                                         .required = 2,
                                         .inputs = 3,
                                         .outputs = 3,
                                         .run = run_layer_norm};
const nn_op nn_op_normalizer = {.name = "Normalizer",
                                .domain = "ai.onnx.ml",
                                .attributes = "norm",
                                .required = 1,
                                .inputs = 1,
                                .check = check_normalizer,
                                .run = run_normalizer};
