/* Activations. Most end up inside the operator before them; these run the others. */
#include "nn/ops/ops.h"

#include <math.h>

static ocr_status run(nn_call *call);

/* Clip's limits are attributes before opset 11. False if one is not a single number. */
static bool clip_limits(const nn_node *node, const nn_tensor *low, const nn_tensor *high,
                        double limits[2])
{
    if ((low && nn_count(low) != 1) || (high && nn_count(high) != 1))
        return false;
    limits[0] = low ? nn_get_real(low, 0) : nn_attr_float(node, "min", -INFINITY);
    limits[1] = high ? nn_get_real(high, 0) : nn_attr_float(node, "max", INFINITY);
    return true;
}

static bool constant_clip(const nn_node *node, nn_activation *activation)
{
    /* Only float limits show that the data is float. */
    bool is_float = node->attributes > 0;
    for (int i = 1; i <= 2; i++) {
        if (node->in[i] && (!node->in[i]->constant || node->in[i]->tensor.type != NN_F32))
            return false;
        is_float |= node->in[i] != NULL;
    }
    double limits[2];
    if (!is_float || !clip_limits(node, nn_constant(node->in[1]), nn_constant(node->in[2]), limits))
        return false;
    *activation = (nn_activation){NN_CLAMP, (float)limits[0], (float)limits[1], 1, 0};
    return true;
}

bool nn_activation_of(const nn_node *node, nn_activation *activation)
{
    if (node->op == &nn_op_clip)
        return constant_clip(node, activation);
    if (node->op->run != run)
        return false;
    nn_activation a = {.curve = (nn_curve)node->op->variant, .scale = 1};
    if (a.curve == NN_CLAMP) {
        a.beta = INFINITY;
    } else if (a.curve == NN_LEAKY) {
        a.alpha = nn_attr_float(node, "alpha", 0.01F);
    } else {
        a.alpha = a.curve == NN_HARD_SWISH ? 1.0F / 6 : nn_attr_float(node, "alpha", 0.2F);
        a.beta = nn_attr_float(node, "beta", 0.5F);
    }
    *activation = node->op == &nn_op_activation ? node->fused.activation : a;
    return true;
}

static ocr_status run(nn_call *call)
{
    nn_activation activation = NN_NO_ACTIVATION;
    nn_activation_of(call->node, &activation);
    nn_tensor out = *call->in[0];
    NN_TRY(nn_expect_type(call, 0, NN_F32));
    NN_TRY(nn_output(call, 0, &out));
    call->kernels->activate(&activation, call->in[0]->data, out.data, nn_count(&out));
    return OCR_OK;
}

static ocr_status run_clip(nn_call *call)
{
    double limits[2];
    if (!clip_limits(call->node, call->in[1], call->in[2], limits))
        return nn_invalid(call, "min and max must be single numbers");
    nn_tensor out = *call->in[0];
    NN_TRY(nn_output(call, 0, &out));
    for (size_t i = 0, count = nn_count(&out); i < count; i++)
        nn_set_real(&out, i, fmin(fmax(nn_get_real(call->in[0], i), limits[0]), limits[1]));
    return OCR_OK;
}

static ocr_status check_gelu(nn_node *node, ocr_error *err)
{
    return nn_check_choice(node, "approximate", (const char *const[]){"none", NULL}, err);
}

#define ACTIVATION(text, curve, known, checker)                                                    \
    {                                                                                              \
        .name = (text), .attributes = (known), .required = 1, .inputs = 1, .layout = NN_ANY_ORDER, \
        .variant = (curve), .check = (checker), .run = run                                         \
    }
const nn_op nn_op_activation = ACTIVATION("Activation", NN_LINEAR, NULL, NULL);
const nn_op nn_op_relu = ACTIVATION("Relu", NN_CLAMP, NULL, NULL);
const nn_op nn_op_leaky_relu = ACTIVATION("LeakyRelu", NN_LEAKY, "alpha", NULL);
const nn_op nn_op_hard_sigmoid = ACTIVATION("HardSigmoid", NN_HARD_SIGMOID, "alpha beta", NULL);
const nn_op nn_op_hard_swish = ACTIVATION("HardSwish", NN_HARD_SWISH, NULL, NULL);
const nn_op nn_op_sigmoid = ACTIVATION("Sigmoid", NN_SIGMOID, NULL, NULL);
const nn_op nn_op_tanh = ACTIVATION("Tanh", NN_TANH, NULL, NULL);
const nn_op nn_op_erf = ACTIVATION("Erf", NN_ERF, NULL, NULL);
const nn_op nn_op_gelu = ACTIVATION("Gelu", NN_GELU, "approximate", check_gelu);
const nn_op nn_op_clip = {.name = "Clip",
                          .attributes = "min max",
                          .required = 1,
                          .inputs = 3,
                          .layout = NN_ANY_ORDER,
                          .run = run_clip};
