/* QuantizeLinear and DequantizeLinear. */
#include "nn/ops/ops.h"

#include <math.h>

enum { CHUNK = 1 << 16 };

static bool simple_quant(const nn_tensor *scale, const nn_tensor *zero, nn_quant *quant)
{
    if (!scale || scale->type != NN_F32 || nn_count(scale) != 1 ||
        (zero && (zero->type != NN_U8 || nn_count(zero) != 1)))
        return false;
    *quant = (nn_quant){(float)nn_get_real(scale, 0), zero ? (int)nn_get_int(zero, 0) : 0};
    return quant->scale > 1e-30F && quant->scale < 1e30F; /* which leaves the kernels room */
}

bool nn_quant_of(const nn_node *node, nn_quant *quant)
{
    /* Without a zero point, only the maker of a DequantizeLinear's input shows its type. */
    const nn_node *maker =
        node->op == &nn_op_quantize ? node : nn_made_by(node->in[0], &nn_op_quantize);
    if (node->in[2] ? !node->in[2]->constant : !maker || maker->in[2])
        return false;
    return simple_quant(nn_constant(node->in[1]), nn_constant(node->in[2]), quant);
}

static void convert_element(const nn_call *call, const nn_tensor *out, size_t at, size_t channel)
{
    float scale = (float)nn_get_real(call->in[1], channel);
    double zero = call->in[2] ? nn_get_real(call->in[2], channel) : 0;
    double value = nn_get_real(call->in[0], at), least = out->type == NN_I8 ? INT8_MIN : 0;
    if (call->node->op == &nn_op_quantize)
        value = fmin(fmax(rintf((float)value / scale) + zero, least), least + UINT8_MAX);
    else
        value = (value - zero) * scale;
    nn_set_real(out, at, value);
}

/* Any type, and a scale for each place along an axis. */
static ocr_status convert_each(nn_call *call, const nn_tensor *out)
{
    size_t channels = nn_count(call->in[1]), inner = 1;
    int axis = nn_stored_axis(call->node, nn_attr_int(call->node, "axis", 1), out->rank);
    if ((channels != 1 && (axis < 0 || (size_t)out->dim[axis] != channels)) ||
        (call->in[2] && nn_count(call->in[2]) != channels))
        return nn_invalid(call, "the scale or zero point does not fit the axis");
    if (channels != 1)
        inner = nn_span(out, axis + 1, out->rank);
    for (size_t i = 0, count = nn_count(out); i < count; i++)
        convert_element(call, out, i, i / inner % channels);
    return OCR_OK;
}

typedef struct {
    const nn_call *call;
    nn_quant quant;
    size_t count;
} plan;

static void convert_chunk(const void *context, size_t index, void *scratch)
{
    (void)scratch;
    const plan *p = context;
    size_t at = index * CHUNK, count = OCR_MIN(p->count - at, CHUNK);
    void *in = p->call->in[0]->data, *out = p->call->out[0].tensor.data;
    if (p->call->node->op == &nn_op_quantize)
        p->call->kernels->quantize((float *)in + at, (uint8_t *)out + at, count, p->quant);
    else
        p->call->kernels->dequantize((uint8_t *)in + at, (float *)out + at, count, p->quant);
}

static ocr_status run(nn_call *call)
{
    bool to_bytes = call->node->op == &nn_op_quantize;
    nn_tensor out = *call->in[0];
    NN_TRY(nn_expect_type(call, 1, NN_F32));
    out.type = NN_F32;
    if (to_bytes) {
        out.type = call->in[2] && call->in[2]->type == NN_I8 ? NN_I8 : NN_U8;
        NN_TRY(nn_expect_type(call, 2, out.type));
    }
    NN_TRY(nn_output(call, 0, &out));
    plan p = {.call = call, .count = nn_count(&out)};
    if (call->in[0]->type != (to_bytes ? NN_F32 : NN_U8) ||
        !simple_quant(call->in[1], call->in[2], &p.quant))
        return convert_each(call, &out);
    return nn_parallel(call, nn_ceil_div(p.count, CHUNK), 8 * p.count, 0, convert_chunk, &p);
}

const nn_op nn_op_quantize = {.name = "QuantizeLinear",
                              .attributes = "axis saturate",
                              .required = 2,
                              .inputs = 3,
                              .layout = NN_ANY_ORDER,
                              .run = run};
const nn_op nn_op_dequantize = {.name = "DequantizeLinear",
                                .attributes = "axis",
                                .required = 2,
                                .inputs = 3,
                                .layout = NN_ANY_ORDER,
                                .run = run};
