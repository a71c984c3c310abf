#include "nn/ops/walk.h"

#include <string.h>

nn_walk nn_walk_over(const nn_tensor *shape)
{
    nn_walk walk = {.rank = shape->rank};
    memcpy(walk.dim, shape->dim, sizeof walk.dim);
    return walk;
}

void nn_walk_broadcast(nn_walk *walk, int operand, const nn_tensor *tensor)
{
    int64_t stride = 1;
    for (int i = tensor->rank - 1; i >= 0; i--) {
        walk->stride[operand][walk->rank - tensor->rank + i] = tensor->dim[i] == 1 ? 0 : stride;
        stride *= tensor->dim[i];
    }
}

size_t nn_walk_start(nn_walk *walk)
{
    int kept = 0;
    for (int i = 0; i < walk->rank; i++) {
        if (walk->dim[i] == 1)
            continue;
        bool merges = kept > 0;
        for (int k = 0; merges && k < NN_OPERANDS; k++)
            merges = walk->stride[k][kept - 1] == walk->stride[k][i] * walk->dim[i];
        int to = merges ? kept - 1 : kept++;
        walk->dim[to] = walk->dim[i] * (merges ? walk->dim[to] : 1);
        for (int k = 0; k < NN_OPERANDS; k++)
            walk->stride[k][to] = walk->stride[k][i];
    }
    if (kept == 0) {
        walk->dim[kept++] = 1;
        for (int k = 0; k < NN_OPERANDS; k++)
            walk->stride[k][0] = 0;
    }
    walk->rank = kept;
    size_t rows = walk->dim[kept - 1] > 0;
    for (int i = 0; i < kept - 1; i++)
        rows *= (size_t)walk->dim[i];
    return rows;
}

void nn_walk_next(nn_walk *walk)
{
    for (int i = walk->rank - 2; i >= 0; i--) {
        bool wraps = ++walk->index[i] == walk->dim[i];
        for (int k = 0; k < NN_OPERANDS; k++)
            walk->at[k] += walk->stride[k][i] * (wraps ? 1 - walk->dim[i] : 1);
        if (!wraps)
            return;
        walk->index[i] = 0;
    }
}

bool nn_broadcast_shape(nn_tensor *shape, const nn_tensor *other)
{
    nn_tensor first = *shape;
    shape->rank = OCR_MAX(first.rank, other->rank);
    for (int i = 1; i <= shape->rank; i++) {
        int64_t a = i <= first.rank ? first.dim[first.rank - i] : 1;
        int64_t b = i <= other->rank ? other->dim[other->rank - i] : 1;
        if (a != b && a != 1 && b != 1)
            return false;
        shape->dim[shape->rank - i] = a == 1 ? b : a;
    }
    return true;
}

/* Constant sizes become single moves, where a call would cost more than the copy. */
static inline void copy_small(char *out, const char *in, size_t size)
{
    if (size == 4) {
        memcpy(out, in, 4);
    } else if (size >= 32 && size <= 64) {
        memcpy(out, in, 32);
        memcpy(out + size - 32, in + size - 32, 32);
    } else {
        memcpy(out, in, size);
    }
}

/* Where the axis before the row is dense in the input, planes are transposed whole. */
static void copy_planes(const nn_kernels *kernels, nn_walk *walk, size_t rows, const char *in,
                        char *out, size_t size)
{
    size_t length = (size_t)walk->dim[walk->rank - 1], height = (size_t)walk->dim[walk->rank - 2];
    size_t stride = (size_t)walk->stride[0][--walk->rank];
    for (size_t row = 0; row < rows; row += height, nn_walk_next(walk))
        kernels->transpose(in + walk->at[0] * (int64_t)size, stride, out + row * length * size,
                           length, length, height, size);
}

void nn_copy_walk(const nn_kernels *kernels, nn_walk walk, const void *in, const nn_tensor *out)
{
    size_t rows = nn_walk_start(&walk), size = nn_type_size(out->type);
    int last = walk.rank - 1;
    int64_t length = walk.dim[last], step = walk.stride[0][last];
    if (last > 0 && step > 1 && walk.stride[0][last - 1] == 1 && (size == 1 || size == 4)) {
        copy_planes(kernels, &walk, rows, in, out->data, size);
        return;
    }
    char *to = out->data;
    for (size_t row = 0; row < rows; row++, nn_walk_next(&walk)) {
        const char *from = (const char *)in + walk.at[0] * (int64_t)size;
        if (step == 1)
            memcpy(to, from, (size_t)length * size);
        else
            for (int64_t i = 0; i < length; i++)
                copy_small(to + i * (int64_t)size, from + i * step * (int64_t)size, size);
        to += (size_t)length * size;
    }
}

void nn_copy_broadcast(const nn_kernels *kernels, const nn_tensor *in, const nn_tensor *out)
{
    nn_walk walk = nn_walk_over(out);
    nn_walk_broadcast(&walk, 0, in);
    nn_copy_walk(kernels, walk, in->data, out);
}

nn_walk nn_walk_permuted(const nn_tensor *in, const nn_order *order, nn_tensor *out)
{
    nn_walk walk = {.rank = in->rank};
    for (int i = 0; i < in->rank; i++) {
        walk.dim[i] = in->dim[order->axis[i]];
        walk.stride[0][i] = (int64_t)nn_span(in, order->axis[i] + 1, in->rank);
    }
    *out = (nn_tensor){.type = in->type, .rank = in->rank};
    memcpy(out->dim, walk.dim, sizeof out->dim);
    return walk;
}

void nn_take(const nn_tensor *in, int axis, const int64_t *index, size_t count, const void *filler,
             void *out)
{
    size_t size = nn_type_size(in->type), run = nn_span(in, axis + 1, in->rank) * size;
    const char *from = in->data;
    char *to = out;
    for (size_t outer = nn_span(in, 0, axis); outer > 0; outer--) {
        for (size_t i = 0; i < count; i++, to += run) {
            if (index[i] >= 0)
                copy_small(to, from + (size_t)index[i] * run, run);
            else
                for (size_t at = 0; at < run; at += size)
                    copy_small(to + at, filler, size);
        }
        from += (size_t)in->dim[axis] * run;
    }
}

ocr_status nn_next_stage(nn_call *call, const nn_tensor *current, int axis, int64_t size, bool last,
                         nn_tensor *next)
{
    *next = *current;
    next->dim[axis] = size;
    if (last || !nn_shape_valid(next)) /* which refuses the shape */
        return nn_output(call, 0, next);
    next->data = nn_temporary(call, nn_bytes(next), 1);
    return next->data ? OCR_OK : ocr_no_memory(call->err);
}
