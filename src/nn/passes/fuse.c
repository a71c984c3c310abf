/* A convolution or product takes over, in this order: scales and shifts by channel, the addition of
 * a residual, an activation, and a max-pool or the rounding to bytes. */
#include "nn/ops/window.h"
#include "nn/passes/passes.h"

#include <math.h>

typedef struct {
    nn_model *model;
    nn_node *node;
    size_t features;
    int from_end; /* the place of the channel axis, where 1 is the last */
    int rank;     /* that the output has at least */
} host;

static bool host_of(nn_model *model, nn_node *node, host *h)
{
    const nn_tensor *w = nn_constant(node->in[1]);
    if (w && w->rank == 2 && node->op == &nn_op_matmul)
        *h = (host){model, node, (size_t)w->dim[1], 1, 1};
    else if (w && w->rank > 2 && node->op == &nn_op_conv)
        *h = (host){model, node, (size_t)w->dim[0], w->rank - 1, w->rank};
    else if (w && w->rank > 2 && node->op == &nn_op_conv_transpose)
        *h = (host){model, node, (size_t)(w->dim[1] * nn_attr_int(node, "group", 1)), w->rank - 1,
                    w->rank};
    else
        return false;
    return h->features <= nn_count(w);
}

/* The node that alone reads a node's result, if it is this operator. */
static nn_node *followed_by(const nn_node *node, const nn_op *op)
{
    nn_node *user = nn_sole_user(node->out[0]);
    return user && user->op == op ? user : NULL;
}

static void absorb(const host *h, nn_node *user)
{
    nn_node_set_output(h->node, 0, user->out[0]);
    nn_node_remove(h->model, user);
}

static bool is_by_channel(const host *h, const nn_tensor *constant)
{
    if (!constant || constant->type != NN_F32 || constant->rank > h->rank)
        return false;
    return nn_count(constant) == 1 ||
           (nn_count(constant) == h->features && constant->rank >= h->from_end &&
            (size_t)constant->dim[constant->rank - h->from_end] == h->features);
}

/* The constants of a user that scales and shifts each channel. */
static bool find_affine(const host *h, const nn_node *user, const nn_tensor *constants[4])
{
    if (user->op == &nn_op_batch_normalization) {
        for (int i = 0; i < 4; i++)
            if (!(constants[i] = nn_constant(user->in[1 + i])) ||
                nn_count(constants[i]) != h->features)
                return false;
        return h->node->op != &nn_op_matmul;
    }
    bool commutes = user->op == &nn_op_add || user->op == &nn_op_mul;
    if (!commutes && user->op != &nn_op_sub && user->op != &nn_op_div)
        return false;
    constants[0] = nn_constant(user->in[commutes && user->in[0]->constant ? 0 : 1]);
    return is_by_channel(h, constants[0]);
}

static bool take_affine(const host *h)
{
    nn_fused *fused = &h->node->fused;
    nn_node *user = nn_sole_user(h->node->out[0]);
    const nn_tensor *constants[4];
    if (!user || !find_affine(h, user, constants))
        return false;
    float *scales = nn_graph_alloc(h->model, 2 * h->features, sizeof(float));
    if (!scales)
        return false;
    float *shifts = scales + h->features;
    for (size_t i = 0; i < h->features; i++) {
        float number = (float)nn_get_real(constants[0], i % nn_count(constants[0]));
        float scale = 1, shift = 0;
        if (user->op == &nn_op_batch_normalization)
            nn_batch_norm_affine(user, constants, i, &scale, &shift);
        else if (user->op == &nn_op_mul || user->op == &nn_op_div)
            scale = user->op == &nn_op_mul ? number : 1 / number;
        else
            shift = user->op == &nn_op_add ? number : -number;
        scales[i] = fused->scale ? fused->scale[i] * scale : scale;
        shifts[i] = fused->shift ? fused->shift[i] * scale + shift : shift;
    }
    fused->scale = scales;
    fused->shift = shifts;
    absorb(h, user);
    return true;
}

static int64_t list_value(const nn_node *node, const char *name, size_t index, int64_t fallback)
{
    const nn_tensor *list = nn_attr(node, name);
    return list && index < nn_count(list) ? nn_get_int(list, index) : fallback;
}

static bool keeps_image_size(const nn_node *conv)
{
    const nn_tensor *w = nn_constant(conv->in[1]);
    if (conv->op != &nn_op_conv || !w || w->rank < 3 || conv->fused.pool[0])
        return false;
    nn_auto_pad mode = nn_auto_pad_of(conv);
    for (size_t i = 0, axes = (size_t)w->rank - 2; i < axes; i++) {
        int64_t pads = list_value(conv, "pads", i, 0) + list_value(conv, "pads", axes + i, 0);
        int64_t lost = (w->dim[2 + i] - 1) * list_value(conv, "dilations", i, 1);
        if (list_value(conv, "strides", i, 1) != 1 ||
            (mode < NN_PAD_SAME_UPPER && lost != (mode == NN_PAD_GIVEN ? pads : 0)))
            return false;
    }
    return true;
}

/* Whether `value` comes before the host and has the shape of its output. Anything else that is
 * added might broadcast. */
static bool is_residual(const host *h, const nn_value *value)
{
    size_t channels = 0;
    const nn_node *node = h->node;
    for (int hops = 0; node && hops < 8; hops++, node = node->in[0]->producer) {
        if (keeps_image_size(node))
            channels = (size_t)(node->in[1]->tensor.dim[1] * nn_attr_int(node, "group", 1));
        else if (node->op != &nn_op_activation)
            return false;
        if (node->in[0] == value)
            return channels == h->features;
    }
    return false;
}

static nn_value *other_addend(const nn_node *add, const nn_node *node)
{
    return add->in[add->in[0] == node->out[0]];
}

static void take_residual(const host *h, nn_node *add, nn_value *value)
{
    h->node->in[NN_RESIDUAL] = value;
    h->node->inputs = NN_RESIDUAL + 1;
    absorb(h, add);
}

static void take_activation(const host *h)
{
    nn_node *user = followed_by(h->node, &nn_op_activation);
    if (!user)
        return;
    h->node->fused.activation = user->fused.activation;
    absorb(h, user);
}

static void take_pool(const host *h)
{
    nn_node *conv = h->node, *pool = followed_by(conv, &nn_op_max_pool);
    const nn_tensor *kernel = pool ? nn_attr(pool, "kernel_shape") : NULL;
    if (!kernel || nn_count(kernel) != 2 || conv->op != &nn_op_conv || h->rank != 4 ||
        conv->in[NN_RESIDUAL] || nn_auto_pad_of(pool) != NN_PAD_GIVEN ||
        !nn_list_is_all(pool, "pads", 0) || !nn_list_is_all(pool, "dilations", 1) ||
        nn_attr_int(pool, "ceil_mode", 0))
        return;
    for (size_t i = 0; i < 2; i++)
        if (nn_get_int(kernel, i) > 2 || list_value(pool, "strides", i, 1) != nn_get_int(kernel, i))
            return;
    for (size_t i = 0; i < 2; i++)
        conv->fused.pool[i] = (int)nn_get_int(kernel, i);
    absorb(h, pool);
}

static bool is_relu(const nn_activation *a)
{
    return a->curve == NN_CLAMP && nn_is_plain(a) && a->alpha == 0 && a->beta == INFINITY;
}

/* An optional residual of bytes, an optional Relu and QuantizeLinear: all of it, or nothing. */
static bool take_quantization(const host *h)
{
    nn_node *add = followed_by(h->node, &nn_op_add), *last = add ? add : h->node;
    nn_node *relu = followed_by(last, &nn_op_activation);
    nn_node *quantize = followed_by(relu ? relu : last, &nn_op_quantize);
    nn_quant output, addend;
    if (!quantize || !nn_quant_of(quantize, &output) || (relu && !is_relu(&relu->fused.activation)))
        return false;
    if (add) {
        const nn_node *source = nn_made_by(other_addend(add, h->node), &nn_op_dequantize);
        if (!source || !nn_quant_of(source, &addend) || !is_residual(h, source->in[0]))
            return false;
        h->node->fused.addend = addend;
        take_residual(h, add, source->in[0]);
    }
    take_activation(h);
    h->node->fused.output = output;
    absorb(h, quantize);
    return true;
}

static void fuse_into(const host *h)
{
    nn_node *node = h->node;
    for (int taken = 0; taken < 8 && take_affine(h);)
        taken++;
    bool integers = node->fused.weight_scale[0];
    if (integers && take_quantization(h))
        return;
    nn_node *add = followed_by(node, &nn_op_add);
    if (add && !integers && nn_attr_int(node, "group", 1) == 1 &&
        is_residual(h, other_addend(add, node)))
        take_residual(h, add, other_addend(add, node));
    take_activation(h);
    take_pool(h);
}

void nn_fuse(nn_model *model)
{
    for (nn_node *node = model->first; node; node = node->next) {
        host h;
        if (host_of(model, node, &h))
            fuse_into(&h);
    }
    nn_graph_tidy(model);
}
