/* Operators that make tensors from shapes and single values. */
#include "nn/ops/ops.h"
#include "nn/ops/walk.h"

#include <math.h>

/* A Constant never runs: its attribute becomes the value. */
static ocr_status check_constant(nn_node *node, ocr_error *err)
{
    nn_value *given = node->attributes == 1 ? node->attribute->value : NULL, *out = node->out[0];
    if (!given)
        return nn_refuse(node, err, "it needs one numeric value");
    out->constant = true;
    out->producer = NULL;
    out->tensor = given->tensor;
    out->owned = given->owned;
    given->owned = NULL;
    node->outputs = 0;
    return OCR_OK;
}

static int64_t clamp_index(int64_t index, int64_t size)
{
    int64_t from_start = index < 0 ? index + size : index;
    return OCR_CLAMP(from_start, 0, size);
}

static ocr_status run_shape(nn_call *call)
{
    const nn_tensor *in = call->in[0];
    int64_t start = clamp_index(nn_attr_int(call->node, "start", 0), in->rank);
    int64_t end = clamp_index(nn_attr_int(call->node, "end", in->rank), in->rank);
    nn_tensor out = {NN_I64, 1, {OCR_MAX(end - start, 0)}, NULL};
    NN_TRY(nn_output(call, 0, &out));
    for (int64_t i = start; i < end; i++)
        nn_set_int(&out, (size_t)(i - start), in->dim[nn_stored_axis(call->node, i, in->rank)]);
    return OCR_OK;
}

static ocr_status broadcast_to(nn_call *call, const nn_tensor *in, const nn_tensor *shape)
{
    if (nn_count(shape) > NN_MAX_RANK)
        return nn_invalid(call, "the shape has too many axes");
    nn_tensor out = {.type = in->type, .rank = (int)nn_count(shape)};
    for (int i = 0; i < out.rank; i++)
        out.dim[i] = nn_get_int(shape, (size_t)i);
    if (!nn_broadcast_shape(&out, in))
        return nn_invalid(call, "the input does not broadcast to the shape");
    NN_TRY(nn_output(call, 0, &out));
    nn_copy_broadcast(call->kernels, in, &out);
    return OCR_OK;
}

static ocr_status run_expand(nn_call *call)
{
    return broadcast_to(call, call->in[0], call->in[1]);
}

static ocr_status run_constant_of_shape(nn_call *call)
{
    const nn_tensor *value = nn_attr(call->node, "value");
    float zero = 0;
    if (value && nn_count(value) != 1)
        return nn_invalid(call, "value must be a single number");
    nn_tensor scalar = {.type = value ? value->type : NN_F32, .data = value ? value->data : &zero};
    return broadcast_to(call, &scalar, call->in[0]);
}

static ocr_status run_range(nn_call *call)
{
    double given[3]; /* start, limit and delta */
    for (int i = 0; i < 3; i++) {
        if (nn_count(call->in[i]) != 1)
            return nn_invalid(call, "its inputs must be single numbers");
        given[i] = nn_get_real(call->in[i], 0);
    }
    double count = fmin(fmax(ceil((given[1] - given[0]) / given[2]), 0), 0x1p62);
    nn_tensor out = {call->in[0]->type, 1, {(int64_t)count}, NULL};
    NN_TRY(nn_output(call, 0, &out));
    for (size_t i = 0; i < (size_t)out.dim[0]; i++)
        nn_set_real(&out, i, given[0] + (double)i * given[2]);
    return OCR_OK;
}

const nn_op nn_op_constant = {.name = "Constant",
                              .attributes = "value value_float value_floats value_int value_ints",
                              .check = check_constant};
const nn_op nn_op_shape = {
    .name = "Shape", .attributes = "start end", .required = 1, .inputs = 1, .run = run_shape};
const nn_op nn_op_expand = {.name = "Expand", .required = 2, .inputs = 2, .run = run_expand};
const nn_op nn_op_constant_of_shape = {.name = "ConstantOfShape",
                                       .attributes = "value",
                                       .required = 1,
                                       .inputs = 1,
                                       .run = run_constant_of_shape};
const nn_op nn_op_range = {.name = "Range", .required = 3, .inputs = 3, .run = run_range};
