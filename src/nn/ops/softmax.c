/* Softmax and LogSoftmax. */
#include "nn/ops/ops.h"

static ocr_status run(nn_call *call)
{
    const nn_node *node = call->node;
    nn_tensor out = *call->in[0];
    /* Before opset 13, the axis and all behind it count as one. */
    bool flattens = node->opset < 13, logarithm = node->op == &nn_op_log_softmax;
    int axis = nn_stored_axis(node, nn_attr_int(node, "axis", flattens ? 1 : -1), out.rank);
    if (axis < 0)
        return nn_invalid(call, "axis is out of range");
    NN_TRY(nn_expect_type(call, 0, NN_F32));
    NN_TRY(nn_output(call, 0, &out));
    int end = flattens ? out.rank : axis + 1;
    size_t length = nn_span(&out, axis, end), inner = nn_span(&out, end, out.rank);
    size_t count = nn_count(&out);
    float *turned = nn_temporary(call, inner > 1 ? length * inner : 0, sizeof(float));
    if (!turned)
        return ocr_no_memory(call->err);
    for (size_t at = 0; at < count; at += length * inner) {
        const float *from = (const float *)call->in[0]->data + at;
        float *to = (float *)out.data + at;
        if (inner == 1) {
            call->kernels->softmax(from, to, length, logarithm);
            continue;
        }
        call->kernels->transpose(from, inner, turned, length, length, inner, sizeof(float));
        for (size_t i = 0; i < inner; i++)
            call->kernels->softmax(turned + i * length, turned + i * length, length, logarithm);
        call->kernels->transpose(turned, length, to, inner, inner, length, sizeof(float));
    }
    return OCR_OK;
}

const nn_op nn_op_softmax = {
    .name = "Softmax", .attributes = "axis", .required = 1, .inputs = 1, .run = run};
const nn_op nn_op_log_softmax = {
    .name = "LogSoftmax", .attributes = "axis", .required = 1, .inputs = 1, .run = run};
