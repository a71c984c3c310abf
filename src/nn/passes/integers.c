/* Finds the int8 arithmetic that QuantizeLinear and DequantizeLinear pairs describe. What does not
 * match is computed in float, as the graph spells it. */
#include "nn/passes/passes.h"

#include <string.h>

enum { MAX_DEPTH = 1 << 15 }; /* sums of more products could overflow */

/* The bytes behind a value, or NULL. */
static nn_value *bytes_behind(const nn_value *value, nn_quant *quant)
{
    const nn_node *dequantize = nn_made_by(value, &nn_op_dequantize);
    return dequantize && nn_quant_of(dequantize, quant) ? dequantize->in[0] : NULL;
}

static bool only_moves_data(const nn_node *node)
{
    if (node->op == &nn_op_resize)
        return strcmp(nn_attr_text(node, "mode", "nearest"), "nearest") == 0;
    return node->op == &nn_op_squeeze || node->op == &nn_op_unsqueeze ||
           node->op == &nn_op_reshape || node->op == &nn_op_transpose || node->op == &nn_op_flatten;
}

/* Moves bytes rather than floats, which also brings them to the next product. */
static void dequantize_later(nn_model *model, nn_node *node)
{
    nn_quant quant;
    nn_value *bytes = bytes_behind(node->in[0], &quant);
    const nn_node *old = node->in[0]->producer;
    if (!bytes || !old->in[2])
        return;
    nn_value *moved = nn_value_new(model, node->out[0]->name);
    nn_node *later = moved ? nn_node_new(model, node->next, &nn_op_dequantize, 3, 1) : NULL;
    if (!later)
        return;
    later->in[0] = moved;
    later->in[1] = old->in[1];
    later->in[2] = old->in[2];
    nn_node_set_output(later, 0, node->out[0]);
    nn_node_set_output(node, 0, moved);
    node->in[0] = bytes;
}

/* Unsigned, because SSE2 has a maximum only for such bytes. */
OCR_WIDE static bool within(const nn_tensor *tensor, uint8_t limit)
{
    const uint8_t *data = tensor->data;
    uint8_t most = 0;
    for (size_t i = 0, count = nn_count(tensor); i < count; i++) {
        uint8_t raised = (uint8_t)(data[i] + limit);
        most = raised > most ? raised : most;
    }
    return tensor->type == NN_I8 && most <= 2 * limit;
}

typedef struct {
    nn_value *bytes;
    float *scales;
} int8_weights;

/* Symmetric int8 weights behind a value, with one scale or one for each place along `axis`. */
static bool weights_behind(nn_model *model, const nn_value *value, int axis, int8_weights *found)
{
    const nn_node *node = nn_made_by(value, &nn_op_dequantize);
    if (!node)
        return false;
    const nn_tensor *w = nn_constant(node->in[0]), *scale = nn_constant(node->in[1]);
    const nn_tensor *zero = nn_constant(node->in[2]);
    if (!w || !scale || scale->type != NN_F32 || w->rank < 2 || !nn_count(w) ||
        !within(w, NN_WEIGHT_LIMIT) || (node->in[2] && !(zero && within(zero, 0))))
        return false;
    size_t columns = (size_t)w->dim[axis];
    bool each = nn_count(scale) == columns &&
                nn_stored_axis(node, nn_attr_int(node, "axis", 1), w->rank) == axis;
    if ((!each && nn_count(scale) != 1) || nn_count(w) / columns > MAX_DEPTH)
        return false;
    *found = (int8_weights){node->in[0], nn_graph_alloc(model, columns, sizeof(float))};
    for (size_t i = 0; found->scales && i < columns; i++)
        found->scales[i] = ((const float *)scale->data)[each ? i : 0];
    return found->scales != NULL;
}

/* A GRU's weights: a matrix with a scale for each row, reshaped to [directions, rows, depth]. */
static bool gru_weights_behind(nn_model *model, const nn_value *value, int8_weights *found)
{
    const nn_node *reshape = nn_made_by(value, &nn_op_reshape);
    const nn_tensor *shape = reshape ? nn_constant(reshape->in[1]) : NULL;
    if (!shape || nn_count(shape) != 3 || !weights_behind(model, reshape->in[0], 0, found))
        return false;
    const nn_tensor *matrix = &found->bytes->tensor;
    nn_tensor cube = {
        NN_I8, 3, {nn_get_int(shape, 0), nn_get_int(shape, 1), nn_get_int(shape, 2)}, matrix->data};
    if (found->bytes->owned || matrix->rank != 2 || !nn_shape_valid(&cube) ||
        nn_count(&cube) != nn_count(matrix) || cube.dim[2] != matrix->dim[1] || cube.dim[2] % 4)
        return false;
    if (!(found->bytes = nn_value_new(model, value->name)))
        return false;
    found->bytes->constant = true;
    found->bytes->tensor = cube;
    return true;
}

/* How many of the node's weight inputs can stay int8: all of them, or 0. */
static int find_weights(nn_model *model, const nn_node *node, int8_weights found[2])
{
    if (node->op == &nn_op_conv)
        return nn_attr_int(node, "group", 1) == 1 && weights_behind(model, node->in[1], 0, found);
    if (node->op == &nn_op_matmul)
        return weights_behind(model, node->in[1], 1, found) && found->bytes->tensor.rank == 2 &&
               found->bytes->tensor.dim[0] % 4 == 0;
    /* The state fits a byte only if it starts at zero. */
    bool suits = node->op == &nn_op_gru && nn_attr_int(node, "linear_before_reset", 0) &&
                 !node->in[5] && gru_weights_behind(model, node->in[1], &found[0]) &&
                 gru_weights_behind(model, node->in[2], &found[1]);
    return suits ? 2 : 0;
}

static void read_bytes(nn_model *model, nn_node *node)
{
    nn_quant quant;
    nn_value *bytes = bytes_behind(node->in[0], &quant);
    int8_weights found[2];
    int count = bytes ? find_weights(model, node, found) : 0;
    if (!count && !(bytes && node->op == &nn_op_conv_transpose))
        return;
    node->in[0] = bytes;
    node->fused.input = quant;
    for (int i = 0; i < count; i++) {
        node->in[1 + i] = found[i].bytes;
        node->fused.weight_scale[i] = found[i].scales;
    }
}

/* An Add of two dequantised values, whose sum is quantised. */
static void add_bytes(nn_node *quantize)
{
    nn_fused fused = {.activation = NN_NO_ACTIVATION};
    const nn_node *add = nn_made_by(quantize->in[0], &nn_op_add);
    nn_value *a = add ? bytes_behind(add->in[0], &fused.input) : NULL;
    nn_value *b = add ? bytes_behind(add->in[1], &fused.addend) : NULL;
    if (!a || !b || !nn_quant_of(quantize, &fused.output))
        return;
    quantize->op = &nn_op_add;
    quantize->fused = fused;
    quantize->inputs = 2;
    quantize->in[0] = a;
    quantize->in[1] = b;
    quantize->in[2] = NULL;
}

void nn_use_integers(nn_model *model)
{
    for (nn_node *node = model->first; node; node = node->next) {
        if (only_moves_data(node))
            dequantize_later(model, node);
        else if (node->op == &nn_op_quantize)
            add_bytes(node);
        else
            read_bytes(model, node);
    }
    nn_graph_tidy(model);
}
