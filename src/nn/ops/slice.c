/* Operators that take tensors apart and join them: Slice, Gather, Split and Concat. */
#include "nn/ops/ops.h"
#include "nn/ops/walk.h"

#include <string.h>

static ocr_status axis_of(const nn_call *call, int *axis)
{
    *axis = nn_stored_axis(call->node, nn_attr_int(call->node, "axis", 0), call->in[0]->rank);
    return *axis < 0 ? nn_invalid(call, "axis is out of range") : OCR_OK;
}

/* Narrows one axis of a walk over the whole input. */
static void narrow(nn_walk *walk, int axis, int64_t start, int64_t end, int64_t step)
{
    int64_t size = walk->dim[axis], back = step < 0;
    step = OCR_CLAMP(step, -size - 1, size + 1);
    start += start < 0 ? size : 0;
    end += end < 0 ? size : 0;
    start = OCR_CLAMP(start, 0, size - back);
    end = OCR_CLAMP(end, -back, size - back);
    int64_t count = (end - start + step + (back ? 1 : -1)) / step;
    walk->dim[axis] = size ? OCR_MAX(count, 0) : 0;
    walk->at[0] += start * walk->stride[0][axis];
    walk->stride[0][axis] *= step;
}

static ocr_status run_slice(nn_call *call)
{
    const nn_tensor *in = call->in[0], *starts = nn_list(call, "starts", 1);
    const nn_tensor *ends = nn_list(call, "ends", 2), *axes = nn_list(call, "axes", 3);
    const nn_tensor *steps = call->in[4];
    size_t count = starts ? nn_count(starts) : 0;
    if (!starts || !ends || nn_count(ends) != count || (axes && nn_count(axes) != count) ||
        (steps && nn_count(steps) != count))
        return nn_invalid(call, "starts, ends, axes and steps differ in length");
    nn_walk walk = nn_walk_over(in);
    nn_walk_broadcast(&walk, 0, in);
    unsigned seen = 0;
    for (size_t i = 0; i < count; i++) {
        int axis = nn_stored_axis(call->node, axes ? nn_get_int(axes, i) : (int64_t)i, in->rank);
        int64_t step = steps ? nn_get_int(steps, i) : 1;
        if (axis < 0 || seen >> axis & 1 || step == 0)
            return nn_invalid(call, "an axis is out of range or named twice, or a step is 0");
        seen |= 1U << axis;
        narrow(&walk, axis, nn_get_int(starts, i), nn_get_int(ends, i), step);
    }
    nn_tensor out = *in;
    memcpy(out.dim, walk.dim, sizeof out.dim);
    NN_TRY(nn_output(call, 0, &out));
    nn_copy_walk(call->kernels, walk, in->data, &out);
    return OCR_OK;
}

static ocr_status run_gather(nn_call *call)
{
    const nn_tensor *in = call->in[0], *indices = call->in[1];
    int axis;
    NN_TRY(axis_of(call, &axis));
    if (in->rank - 1 + indices->rank > NN_MAX_RANK)
        return nn_invalid(call, "the result has too many axes");
    nn_tensor out = *in;
    out.rank = axis;
    for (int i = 0; i < indices->rank; i++)
        out.dim[out.rank++] = indices->dim[i];
    for (int i = axis + 1; i < in->rank; i++)
        out.dim[out.rank++] = in->dim[i];
    size_t count = nn_count(indices);
    int64_t *index = nn_temporary(call, count, sizeof *index), size = in->dim[axis];
    if (!index)
        return ocr_no_memory(call->err);
    for (size_t i = 0; i < count; i++) {
        index[i] = nn_get_int(indices, i);
        if (index[i] < -size || index[i] >= size)
            return nn_invalid(call, "an index is out of range");
        index[i] += index[i] < 0 ? size : 0;
    }
    NN_TRY(nn_output(call, 0, &out));
    nn_take(in, axis, index, count, NULL, out.data);
    return OCR_OK;
}

static ocr_status run_split(nn_call *call)
{
    const nn_tensor *in = call->in[0], *sizes = nn_list(call, "split", 1);
    size_t parts = (size_t)call->node->outputs;
    int axis;
    NN_TRY(axis_of(call, &axis));
    if (sizes && nn_count(sizes) != parts)
        return nn_invalid(call, "split does not name a size for each output");
    int64_t total = in->dim[axis], even = (int64_t)nn_ceil_div((size_t)total, parts), start = 0;
    for (size_t i = 0; i < parts; i++) {
        nn_tensor out = *in;
        out.dim[axis] = sizes ? nn_get_int(sizes, i) : OCR_MIN(even, total - start);
        if (out.dim[axis] > total - start)
            return nn_invalid(call, "the parts are larger than the input");
        NN_TRY(nn_output(call, (int)i, &out));
        nn_walk walk = nn_walk_over(in);
        nn_walk_broadcast(&walk, 0, in);
        narrow(&walk, axis, start, start + out.dim[axis], 1);
        nn_copy_walk(call->kernels, walk, in->data, &out);
        start += out.dim[axis];
    }
    return OCR_OK;
}

static ocr_status run_concat(nn_call *call)
{
    int axis, inputs = call->node->inputs;
    NN_TRY(axis_of(call, &axis));
    nn_tensor out = *call->in[0];
    for (int i = 1; i < inputs; i++) {
        nn_tensor other = *call->in[i];
        int64_t size = other.dim[axis];
        other.dim[axis] = out.dim[axis];
        if (other.type != out.type || !nn_same_shape(&other, &out))
            return nn_invalid(call, "the inputs differ in type, or in shape beside the axis");
        out.dim[axis] += size;
    }
    NN_TRY(nn_output(call, 0, &out));
    size_t slice = nn_span(&out, axis + 1, out.rank) * nn_type_size(out.type);
    char *to = out.data;
    for (size_t row = 0, rows = nn_count(&out) ? nn_span(&out, 0, axis) : 0; row < rows; row++)
        for (int i = 0; i < inputs; i++) {
            size_t run = (size_t)call->in[i]->dim[axis] * slice;
            if (run)
                memcpy(to, (const char *)call->in[i]->data + row * run, run);
            to += run;
        }
    return OCR_OK;
}

const nn_op nn_op_slice = {.name = "Slice",
                           .attributes = "starts ends axes",
                           .required = 1,
                           .inputs = 5,
                           .layout = NN_ANY_ORDER,
                           .run = run_slice};
const nn_op nn_op_gather = {
    .name = "Gather", .attributes = "axis", .required = 2, .inputs = 2, .run = run_gather};
const nn_op nn_op_split = {.name = "Split",
                           .attributes = "axis num_outputs split",
                           .required = 1,
                           .inputs = 2,
                           .outputs = 1024,
                           .layout = NN_ANY_ORDER,
                           .run = run_split};
const nn_op nn_op_concat = {.name = "Concat",
                            .attributes = "axis",
                            .inputs = -1,
                            .layout = NN_ANY_SHARED_ORDER,
                            .run = run_concat};
