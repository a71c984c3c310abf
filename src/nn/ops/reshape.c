/* Operators that give the same data another shape, and Transpose, which often does no more. */
#include "nn/ops/ops.h"
#include "nn/ops/walk.h"

static ocr_status run_identity(nn_call *call)
{
    return nn_output_view(call, call->in[0]);
}

static ocr_status run_reshape(nn_call *call)
{
    const nn_tensor *in = call->in[0], *wanted = call->in[1];
    if (nn_count(wanted) > NN_MAX_RANK)
        return nn_invalid(call, "the shape has too many axes");
    nn_tensor out = {.rank = (int)nn_count(wanted)};
    bool zero_copies = !nn_attr_int(call->node, "allowzero", 0);
    int open = -1;
    for (int i = 0; i < out.rank; i++) {
        out.dim[i] = nn_get_int(wanted, (size_t)i);
        if (out.dim[i] == 0 && zero_copies) {
            out.dim[i] = i < in->rank ? in->dim[i] : -1;
        } else if (out.dim[i] == -1 && open < 0) {
            open = i;
            out.dim[i] = 1;
        }
    }
    if (open >= 0 && nn_shape_valid(&out) && nn_count(&out))
        out.dim[open] = (int64_t)(nn_count(in) / nn_count(&out));
    return nn_output_view(call, &out);
}

static ocr_status run_flatten(nn_call *call)
{
    const nn_tensor *in = call->in[0];
    int64_t given = nn_attr_int(call->node, "axis", 1);
    int axis = given == in->rank ? in->rank : nn_stored_axis(call->node, given, in->rank);
    if (axis < 0)
        return nn_invalid(call, "axis is out of range");
    nn_tensor out = {.rank = 2,
                     .dim = {(int64_t)nn_span(in, 0, axis), (int64_t)nn_span(in, axis, in->rank)}};
    return nn_output_view(call, &out);
}

static ocr_status run_squeeze(nn_call *call)
{
    const nn_tensor *in = call->in[0], *axes = nn_list(call, "axes", 1);
    unsigned dropped = 0;
    if (axes)
        NN_TRY(nn_axis_set(call, axes, in->rank, &dropped));
    nn_tensor out = {0};
    for (int i = 0; i < in->rank; i++)
        if (dropped ? !(dropped >> i & 1) : in->dim[i] != 1)
            out.dim[out.rank++] = in->dim[i];
    return nn_output_view(call, &out);
}

static ocr_status run_unsqueeze(nn_call *call)
{
    const nn_tensor *in = call->in[0], *axes = nn_list(call, "axes", 1);
    if (!axes || nn_count(axes) + (size_t)in->rank > NN_MAX_RANK)
        return nn_invalid(call, "axes is missing or too long");
    nn_tensor out = {.rank = in->rank + (int)nn_count(axes)};
    unsigned added;
    NN_TRY(nn_axis_set(call, axes, out.rank, &added));
    for (int i = 0, from = 0; i < out.rank; i++)
        out.dim[i] = added >> i & 1 ? 1 : in->dim[from++];
    return nn_output_view(call, &out);
}

static ocr_status check_transpose(nn_node *node, ocr_error *err)
{
    const nn_tensor *perm = nn_attr(node, "perm");
    unsigned seen = 0;
    for (size_t i = 0; perm && i < nn_count(perm); i++) {
        int64_t axis = nn_get_int(perm, i);
        if (nn_count(perm) > NN_MAX_RANK || axis < 0 || axis >= (int64_t)nn_count(perm) ||
            seen >> axis & 1)
            return nn_refuse(node, err, "perm is no permutation of up to %d axes", NN_MAX_RANK);
        seen |= 1U << axis;
        node->order.axis[node->order.rank++] = (int)axis;
    }
    return OCR_OK;
}

static ocr_status run_transpose(nn_call *call)
{
    const nn_tensor *in = call->in[0];
    nn_order order = call->node->order;
    if (order.rank == 0)
        for (; order.rank < in->rank; order.rank++)
            order.axis[order.rank] = in->rank - 1 - order.rank;
    if (order.rank != in->rank)
        return nn_invalid(call, "the input has %d axes, not %d", in->rank, order.rank);
    nn_tensor out;
    nn_walk walk = nn_walk_permuted(in, &order, &out), merged = walk;
    if (nn_walk_start(&merged) <= 1) /* only axes of size 1 move */
        return nn_output_view(call, &out);
    NN_TRY(nn_output(call, 0, &out));
    nn_copy_walk(call->kernels, walk, in->data, &out);
    return OCR_OK;
}

const nn_op nn_op_identity = {.name = "Identity", .required = 1, .inputs = 1, .run = run_identity};
const nn_op nn_op_reshape = {
    .name = "Reshape", .attributes = "allowzero", .required = 2, .inputs = 2, .run = run_reshape};
const nn_op nn_op_flatten = {
    .name = "Flatten", .attributes = "axis", .required = 1, .inputs = 1, .run = run_flatten};
const nn_op nn_op_squeeze = {
    .name = "Squeeze", .attributes = "axes", .required = 1, .inputs = 2, .run = run_squeeze};
const nn_op nn_op_unsqueeze = {
    .name = "Unsqueeze", .attributes = "axes", .required = 1, .inputs = 2, .run = run_unsqueeze};
const nn_op nn_op_transpose = {.name = "Transpose",
                               .attributes = "perm",
                               .required = 1,
                               .inputs = 1,
                               .check = check_transpose,
                               .run = run_transpose};
