/* Elementwise operators with several inputs, which broadcast. */
#include "nn/ops/ops.h"
#include "nn/ops/walk.h"

#include <math.h>

enum { POW = NN_MIN + 1, EQUAL };

static double combine_reals(int kind, double a, double b)
{
    switch (kind) {
    case NN_ADD:
        return a + b;
    case NN_SUB:
        return a - b;
    case NN_MUL:
        return a * b;
    case NN_DIV:
        return a / b;
    case NN_MAX:
        return fmax(a, b);
    case NN_MIN:
        return fmin(a, b);
    case POW:
        return pow(a, b);
    default:
        return a == b;
    }
}

/* Overflow wraps, and a division by zero gives zero. */
static int64_t combine_integers(int kind, int64_t a, int64_t b)
{
    switch (kind) {
    case NN_ADD:
        return (int64_t)((uint64_t)a + (uint64_t)b);
    case NN_SUB:
        return (int64_t)((uint64_t)a - (uint64_t)b);
    case NN_MUL:
        return (int64_t)((uint64_t)a * (uint64_t)b);
    case NN_DIV:
        return b == 0 || b == -1 ? (int64_t)((uint64_t)a * (uint64_t)b) : a / b;
    case NN_MAX:
        return OCR_MAX(a, b);
    case NN_MIN:
        return OCR_MIN(a, b);
    default:
        return a == b;
    }
}

static void combine(const nn_kernels *kernels, int kind, const nn_tensor *a, const nn_tensor *b,
                    const nn_tensor *out)
{
    nn_walk walk = nn_walk_over(out);
    nn_walk_broadcast(&walk, 0, a);
    nn_walk_broadcast(&walk, 1, b);
    size_t rows = nn_walk_start(&walk), length = (size_t)walk.dim[walk.rank - 1];
    size_t a_step = (size_t)walk.stride[0][walk.rank - 1],
           b_step = (size_t)walk.stride[1][walk.rank - 1];
    for (size_t to = 0; to < rows * length; to += length, nn_walk_next(&walk)) {
        size_t left = (size_t)walk.at[0], right = (size_t)walk.at[1];
        if (a->type == NN_F32 && kind <= NN_MIN) {
            kernels->arithmetic((nn_arithmetic)kind, (const float *)a->data + left, a_step,
                                (const float *)b->data + right, b_step, (float *)out->data + to,
                                length);
            continue;
        }
        for (size_t i = to; i < to + length; i++, left += a_step, right += b_step)
            if (nn_is_real(a->type) || kind == POW)
                nn_set_real(out, i,
                            combine_reals(kind, nn_get_real(a, left), nn_get_real(b, right)));
            else
                nn_set_int(out, i,
                           combine_integers(kind, nn_get_int(a, left), nn_get_int(b, right)));
    }
}

static ocr_status make_output(nn_call *call, nn_type type, nn_tensor *out)
{
    *out = (nn_tensor){.type = type};
    for (int i = 0; i < call->node->inputs; i++)
        if (!nn_broadcast_shape(out, call->in[i]))
            return nn_invalid(call, "the inputs' shapes do not broadcast");
    return nn_output(call, 0, out);
}

/* An Add that has taken in the conversions from and to uint8 around it. */
static ocr_status add_bytes(nn_call *call, const nn_tensor *out)
{
    const nn_fused *fused = &call->node->fused;
    nn_tensor whole[2];
    for (int i = 0; i < 2; i++) {
        NN_TRY(nn_expect_type(call, i, NN_U8));
        whole[i] = *call->in[i];
        if (nn_count(&whole[i]) == nn_count(out))
            continue;
        whole[i] = *out;
        if (!(whole[i].data = nn_temporary(call, nn_count(out), 1)))
            return ocr_no_memory(call->err);
        nn_copy_broadcast(call->kernels, call->in[i], &whole[i]);
    }
    call->kernels->add_bytes(whole[0].data, whole[1].data, out->data, nn_count(out),
                             (nn_quant[]){fused->input, fused->addend, fused->output});
    return OCR_OK;
}

static ocr_status run(nn_call *call)
{
    int kind = call->node->op->variant;
    const nn_tensor *a = call->in[0], *b = call->in[1] ? call->in[1] : a;
    for (int i = 1; i < call->node->inputs && kind != POW; i++)
        NN_TRY(nn_expect_type(call, i, a->type));
    nn_tensor out;
    NN_TRY(make_output(call, kind == EQUAL ? NN_BOOL : a->type, &out));
    if (call->node->fused.output.scale != 0)
        return add_bytes(call, &out);
    if (kind == POW && nn_count(b) == 1 && nn_get_real(b, 0) == 2)
        combine(call->kernels, NN_MUL, a, a, &out);
    else
        combine(call->kernels, kind, a, b, &out);
    for (int i = 2; i < call->node->inputs; i++)
        combine(call->kernels, kind, &out, call->in[i], &out);
    return OCR_OK;
}

static ocr_status run_where(nn_call *call)
{
    nn_tensor out;
    NN_TRY(nn_expect_type(call, 2, call->in[1]->type));
    NN_TRY(make_output(call, call->in[1]->type, &out));
    nn_walk walk = nn_walk_over(&out);
    for (int i = 0; i < NN_OPERANDS; i++)
        nn_walk_broadcast(&walk, i, call->in[i]);
    size_t rows = nn_walk_start(&walk), to = 0;
    int last = walk.rank - 1;
    for (; rows > 0; rows--, nn_walk_next(&walk))
        for (int64_t i = 0; i < walk.dim[last]; i++, to++) {
            int side =
                nn_get_int(call->in[0], (size_t)(walk.at[0] + i * walk.stride[0][last])) ? 1 : 2;
            size_t from = (size_t)(walk.at[side] + i * walk.stride[side][last]);
            if (nn_is_real(out.type))
                nn_set_real(&out, to, nn_get_real(call->in[side], from));
            else
                nn_set_int(&out, to, nn_get_int(call->in[side], from));
        }
    return OCR_OK;
}

#define COMBINING(text, kind, count)                                                               \
    {                                                                                              \
        .name = (text), .required = (count), .inputs = (count), .layout = NN_ANY_SHARED_ORDER,     \
        .variant = (kind), .run = run                                                              \
    }
const nn_op nn_op_add = COMBINING("Add", NN_ADD, 2);
const nn_op nn_op_sub = COMBINING("Sub", NN_SUB, 2);
const nn_op nn_op_mul = COMBINING("Mul", NN_MUL, 2);
const nn_op nn_op_div = COMBINING("Div", NN_DIV, 2);
const nn_op nn_op_pow = COMBINING("Pow", POW, 2);
const nn_op nn_op_equal = COMBINING("Equal", EQUAL, 2);
const nn_op nn_op_max = COMBINING("Max", NN_MAX, -1);
const nn_op nn_op_min = COMBINING("Min", NN_MIN, -1);
const nn_op nn_op_where = {.name = "Where", .required = 3, .inputs = 3, .run = run_where};
