/* Exporters spell hard-swish, swish and GELU as chains of small operators. Each rule here merges
 * one more link into the activation before it; the links left behind are tidied away. */
#include "nn/passes/passes.h"

#include <math.h>

/* Whether a value is known to have an axis, so that broadcasting with shape [1] changes nothing. */
static bool has_axes(const nn_value *value)
{
    for (int hops = 0; hops < 16 && value->tensor.rank < 0 && value->producer; hops++) {
        const nn_node *node = value->producer;
        const nn_tensor *second = nn_constant(node->in[1]);
        if (node->op->layout == NN_CHANNELS_LAST || node->op == &nn_op_batch_normalization ||
            (node->op == &nn_op_matmul && second && second->rank > 1))
            return true;
        if (node->op != &nn_op_activation && node->op->layout != NN_ANY_SHARED_ORDER)
            return false;
        value = node->in[0]->constant && node->in[1] ? node->in[1] : node->in[0];
    }
    return value->tensor.rank > 0;
}

/* A node that computes x * scale + shift with one constant number. Returns x, or NULL. */
static nn_value *scalar_affine(const nn_node *node, float *scale, float *shift)
{
    bool commutes = node && (node->op == &nn_op_add || node->op == &nn_op_mul);
    if (!commutes && !(node && (node->op == &nn_op_sub || node->op == &nn_op_div)))
        return NULL;
    int side = commutes && node->in[0]->constant;
    const nn_tensor *constant = nn_constant(node->in[!side]);
    if (!constant || constant->type != NN_F32 || nn_count(constant) != 1 || constant->rank > 1 ||
        (constant->rank == 1 && !has_axes(node->in[side])))
        return NULL;
    float number = (float)nn_get_real(constant, 0);
    *scale = node->op == &nn_op_mul ? number : node->op == &nn_op_div ? 1 / number : 1;
    *shift = node->op == &nn_op_add ? number : node->op == &nn_op_sub ? -number : 0;
    return node->in[side];
}

static void become(nn_node *node, nn_value *x, nn_activation activation)
{
    node->op = &nn_op_activation;
    node->fused.activation = activation;
    node->inputs = 1;
    node->in[0] = x;
    node->in[1] = node->in[2] = NULL;
}

/* Clip(x + c, 0, top) is a scaled hard sigmoid. */
static void merge_clipped_sum(nn_node *node)
{
    const nn_activation *a = &node->fused.activation;
    float scale, shift, top = a->beta;
    nn_value *x = scalar_affine(node->in[0]->producer, &scale, &shift);
    if (x && a->curve == NN_CLAMP && a->alpha == 0 && top > 0 && isfinite(top) && scale == 1)
        become(node, x, (nn_activation){NN_HARD_SIGMOID, 1 / top, shift / top, top, 0});
}

static const nn_node *private_activation(const nn_value *value)
{
    return value && value->uses == 1 ? nn_made_by(value, &nn_op_activation) : NULL;
}

static bool merge_affine(nn_node *node)
{
    float scale, shift;
    const nn_node *before = private_activation(scalar_affine(node, &scale, &shift));
    if (!before)
        return false;
    nn_activation a = before->fused.activation;
    a.scale *= scale;
    a.shift = a.shift * scale + shift;
    become(node, before->in[0], a);
    return true;
}

/* factor * (1 + erf(x / sqrt 2)), where the factor is x or a multiple of it. */
static bool merge_gelu(nn_node *node, const nn_value *factor, const nn_node *gate)
{
    nn_activation a = gate->fused.activation;
    float scale, shift, multiple = 1;
    nn_value *x = scalar_affine(gate->in[0]->producer, &scale, &shift);
    if (!x || a.curve != NN_ERF || a.scale != a.shift || fabsf(scale - (float)M_SQRT1_2) > 1e-6F)
        return false;
    if (factor != x && (scalar_affine(factor->producer, &multiple, &shift) != x || shift != 0))
        return false;
    become(node, x, (nn_activation){.curve = NN_GELU, .scale = 2 * a.scale * multiple});
    return true;
}

/* x times a gate that is computed from x. */
static bool merge_gate(nn_node *node, int side)
{
    nn_value *x = node->in[side];
    const nn_node *gate = private_activation(node->in[!side]);
    if (!x || !gate)
        return false;
    nn_activation a = gate->fused.activation;
    if (gate->in[0] != x || a.shift != 0 || (a.curve != NN_SIGMOID && a.curve != NN_HARD_SIGMOID))
        return merge_gelu(node, x, gate);
    a.curve = a.curve == NN_SIGMOID ? NN_SWISH : NN_HARD_SWISH;
    become(node, x, a);
    return true;
}

void nn_find_activations(nn_model *model)
{
    for (nn_node *node = model->first; node; node = node->next) {
        nn_activation activation;
        if (nn_activation_of(node, &activation)) {
            become(node, node->in[0], activation);
            merge_clipped_sum(node);
        } else if (!merge_affine(node) && node->op == &nn_op_mul && !merge_gate(node, 0)) {
            merge_gate(node, 1);
        }
    }
    nn_graph_tidy(model);
}
