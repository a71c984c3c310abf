/* Each operator that wants its channels last gets a Transpose before and after it. Transposes then
 * sink through the operators that can follow any order, and cancel where they meet. */
#include "nn/ops/walk.h"
#include "nn/ops/window.h"
#include "nn/passes/passes.h"

#include <string.h>

/* The Transpose with a known permutation that makes a value, or NULL. */
static nn_node *transpose_behind(const nn_value *value)
{
    nn_node *node = nn_made_by(value, &nn_op_transpose);
    return node && node->order.rank ? node : NULL;
}

static bool same_order(const nn_order *a, const nn_order *b)
{
    return a->rank == b->rank && !memcmp(a->axis, b->axis, (size_t)a->rank * sizeof *a->axis);
}

static nn_order inverse(const nn_order *order)
{
    nn_order back = {.rank = order->rank};
    for (int i = 0; i < order->rank; i++)
        back.axis[order->axis[i]] = i;
    return back;
}

/* Makes a Transpose of a Transpose read the first one's input. Returns whether it is left with
 * nothing to do. */
static bool merge_transposes(nn_node *node)
{
    const nn_node *before = transpose_behind(node->in[0]);
    if (!before || before->order.rank != node->order.rank)
        return false;
    bool idle = true;
    node->in[0] = before->in[0];
    for (int i = 0; i < node->order.rank; i++) {
        node->order.axis[i] = before->order.axis[node->order.axis[i]];
        idle &= node->order.axis[i] == i;
    }
    return idle;
}

static nn_node *new_transpose(nn_model *model, nn_node *before, const nn_node *cause,
                              const nn_order *order, nn_value *in, nn_value *out)
{
    nn_node *node = in && out ? nn_node_new(model, before, &nn_op_transpose, 1, 1) : NULL;
    if (!node)
        return NULL;
    node->name = cause->name;
    node->order = *order;
    node->in[0] = in;
    nn_node_set_output(node, 0, out);
    return node;
}

static void transpose_input(nn_model *model, nn_node *node, int index, const nn_order *order)
{
    nn_value *in = node->in[index], *out = nn_value_new(model, in->name);
    nn_node *added = new_transpose(model, node, node, order, in, out);
    if (added)
        node->in[index] = merge_transposes(added) ? added->in[0] : out;
}

static void transpose_outputs(nn_model *model, nn_node *node, const nn_order *order)
{
    for (int i = 0; i < node->outputs; i++) {
        nn_value *stored = node->out[i] ? nn_value_new(model, node->out[i]->name) : NULL;
        if (new_transpose(model, node->next, node, order, stored, node->out[i]))
            nn_node_set_output(node, i, stored);
    }
}

static ocr_status put_channels_last(nn_model *model, nn_node *node, ocr_error *err)
{
    const nn_tensor *kernel = nn_attr(node, "kernel_shape");
    int rank = node->in[1] ? node->in[1]->tensor.rank : -1;
    if (rank < 0 && kernel)
        rank = (int)OCR_MIN(nn_count(kernel), NN_MAX_RANK) + 2;
    if (rank < 3 || rank > 2 + NN_SPATIAL)
        return nn_refuse(node, err, "it needs a kernel_shape of one to three axes");
    nn_order last = {.rank = rank};
    for (int i = 1; i < rank; i++)
        last.axis[i] = i + 1 < rank ? i + 1 : 1;
    transpose_input(model, node, 0, &last);
    if (node->in[NN_RESIDUAL])
        transpose_input(model, node, NN_RESIDUAL, &last);
    nn_order first = inverse(&last);
    transpose_outputs(model, node, &first);
    return OCR_OK;
}

/* Lets a node read input 0 as it is stored. */
static void read_through(nn_node *node)
{
    const nn_node *before = node->in[0]->producer;
    node->order = before->order;
    node->in[0] = before->in[0];
}

static nn_value *stored_constant(nn_model *model, const nn_tensor *constant, const nn_order *order)
{
    nn_tensor wide = *constant, stored;
    wide.rank = order->rank;
    for (int i = 0, missing = order->rank - constant->rank; i < order->rank; i++)
        wide.dim[i] = i < missing ? 1 : constant->dim[i - missing];
    nn_order back = inverse(order);
    nn_walk walk = nn_walk_permuted(&wide, &back, &stored);
    nn_value *value = nn_constant_new(model, &stored);
    if (value)
        nn_copy_walk(model->kernels, walk, constant->data, &value->tensor);
    return value;
}

/* The order of the node's inputs, if all are stored in it or constant. */
static const nn_order *shared_order(const nn_node *node)
{
    const nn_order *order = NULL;
    int constant_rank = 0;
    for (int i = 0; i < node->inputs; i++) {
        const nn_node *before = transpose_behind(node->in[i]);
        if (node->in[i]->constant)
            constant_rank = OCR_MAX(constant_rank, node->in[i]->tensor.rank);
        else if (!before || (order && !same_order(order, &before->order)))
            return NULL;
        else
            order = &before->order;
    }
    return order && constant_rank <= order->rank ? order : NULL;
}

static void sink_through_all(nn_model *model, nn_node *node)
{
    const nn_order *order = shared_order(node);
    if (!order)
        return;
    for (int i = 0; i < node->inputs; i++) {
        nn_value *in = node->in[i];
        in = in->constant ? stored_constant(model, &in->tensor, order) : in->producer->in[0];
        if (in)
            node->in[i] = in;
    }
    node->order = *order;
    transpose_outputs(model, node, order);
}

static void sink_through_squeeze(nn_model *model, nn_node *node)
{
    const nn_node *before = node->in[0]->producer;
    const nn_tensor *axes = node->in[1] ? nn_constant(node->in[1]) : nn_attr(node, "axes");
    unsigned dropped;
    if (!axes || !nn_count(axes) || nn_count(axes) >= (size_t)before->order.rank ||
        nn_axis_set(&(nn_call){.node = before}, axes, before->order.rank, &dropped) != OCR_OK)
        return;
    nn_order rest = {0};
    for (int i = 0; i < before->order.rank; i++) {
        int axis = before->order.axis[i];
        if (!(dropped >> axis & 1))
            rest.axis[rest.rank++] = axis - __builtin_popcount(dropped & ((1U << axis) - 1));
    }
    read_through(node);
    transpose_outputs(model, node, &rest);
}

static void sink(nn_model *model, nn_node *node)
{
    if (node->op->layout == NN_ANY_SHARED_ORDER)
        sink_through_all(model, node);
    else if (!transpose_behind(node->in[0]))
        return;
    else if (node->op == &nn_op_transpose)
        merge_transposes(node);
    else if (node->op == &nn_op_shape)
        read_through(node);
    else if (node->op == &nn_op_squeeze)
        sink_through_squeeze(model, node);
    else if (node->op->layout == NN_ANY_ORDER && nn_attr_int(node, "keepdims", 1)) {
        read_through(node);
        transpose_outputs(model, node, &node->order);
    }
}

/* A ConvTranspose can turn each row back while it is in cache. */
static void write_planes(nn_model *model, nn_node *node)
{
    nn_node *user = nn_sole_user(node->out[0]);
    if (!user || user->op != &nn_op_transpose || user->order.rank < 3)
        return;
    for (int i = 0; i < user->order.rank; i++)
        if (user->order.axis[i] != (i == 1 ? user->order.rank - 1 : OCR_MAX(i - 1, 0)))
            return;
    node->fused.planar = true;
    nn_node_set_output(node, 0, user->out[0]);
    nn_node_remove(model, user);
}

ocr_status nn_choose_layout(nn_model *model, ocr_error *err)
{
    for (nn_node *node = model->first; node; node = node->next) {
        if (node->op->layout == NN_CHANNELS_LAST)
            NN_TRY(put_channels_last(model, node, err));
        else
            sink(model, node);
    }
    nn_graph_tidy(model);
    for (nn_node *node = model->first; node; node = node->next)
        if (node->op == &nn_op_conv_transpose)
            write_planes(model, node);
    nn_graph_tidy(model);
    return OCR_OK;
}
