/* Sums, means and maxima over axes, and the global pools. */
#include "nn/ops/ops.h"
#include "nn/ops/walk.h"

#include <math.h>

enum { SUM, MEAN, MAXIMUM, GLOBAL = 4 };

/* Reduces the neighbouring axes from `first` to before `end`. */
static void reduce_run(const nn_kernels *kernels, int kind, const nn_tensor *in, int first, int end,
                       float *out)
{
    size_t count = nn_span(in, first, end), inner = nn_span(in, end, in->rank);
    float divisor = kind == MEAN ? (float)count : 1;
    const float *from = in->data;
    for (size_t outer = nn_span(in, 0, first); outer > 0; outer--, out += inner) {
        for (size_t i = 0; i < inner; i++)
            out[i] = kind == MAXIMUM ? -INFINITY : 0;
        if (inner == 1 && kind != MAXIMUM)
            *out = kernels->sum(from, count);
        else
            for (size_t i = 0; i < count; i++)
                kernels->arithmetic(kind == MAXIMUM ? NN_MAX : NN_ADD, from + i * inner, 1, out, 1,
                                    out, inner);
        kernels->arithmetic(NN_DIV, out, 1, &divisor, 0, out, inner);
        from += count * inner;
    }
}

static ocr_status reduced_axes(const nn_call *call, unsigned *set)
{
    const nn_tensor *axes = nn_list(call, "axes", 1);
    int rank = call->in[0]->rank;
    if (axes && nn_count(axes))
        return nn_axis_set(call, axes, rank, set);
    *set = 0;
    if (!nn_attr_int(call->node, "noop_with_empty_axes", 0))
        for (int i = call->node->op->variant & GLOBAL ? 2 : 0; i < rank; i++)
            *set |= 1U << nn_stored_axis(call->node, i, rank);
    return OCR_OK;
}

static ocr_status run(nn_call *call)
{
    unsigned set;
    NN_TRY(nn_expect_type(call, 0, NN_F32));
    NN_TRY(reduced_axes(call, &set));
    if (!set)
        return nn_output_view(call, call->in[0]);
    nn_tensor current = *call->in[0], next;
    for (int first = 0, end; set >> first; first = end) {
        for (end = first + 1; (set >> first & 1) && (set >> end & 1);)
            end++;
        if (!(set >> first & 1))
            continue;
        nn_tensor shape = current;
        for (int i = first; i < end; i++)
            shape.dim[i] = 1;
        NN_TRY(nn_next_stage(call, &shape, first, 1, !(set >> end), &next));
        reduce_run(call->kernels, call->node->op->variant & ~GLOBAL, &current, first, end,
                   next.data);
        current = next;
    }
    nn_tensor *out = &call->out[0].tensor;
    bool keeps = nn_attr_int(call->node, "keepdims", 1) != 0;
    out->rank = 0;
    for (int i = 0; i < current.rank; i++)
        if (keeps || !(set >> i & 1))
            out->dim[out->rank++] = current.dim[i];
    return OCR_OK;
}

#define REDUCTION(text, kind)                                                                      \
    {                                                                                              \
        .name = (text), .attributes = (kind)&GLOBAL ? NULL : "axes keepdims noop_with_empty_axes", \
        .required = 1, .inputs = (kind)&GLOBAL ? 1 : 2, .layout = NN_ANY_ORDER, .variant = (kind), \
        .run = run                                                                                 \
    }
const nn_op nn_op_reduce_sum = REDUCTION("ReduceSum", SUM);
const nn_op nn_op_reduce_mean = REDUCTION("ReduceMean", MEAN);
const nn_op nn_op_reduce_max = REDUCTION("ReduceMax", MAXIMUM);
const nn_op nn_op_global_average_pool = REDUCTION("GlobalAveragePool", MEAN | GLOBAL);
const nn_op nn_op_global_max_pool = REDUCTION("GlobalMaxPool", MAXIMUM | GLOBAL);
