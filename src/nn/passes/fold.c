/* The work that is done once, at load: constant nodes and the packing of weights. */
#include "nn/passes/passes.h"

#include <stdlib.h>
#include <string.h>

#define MAX_FOLDED_BYTES ((size_t)NN_MAX_ELEMENTS * 2)

/* A call that sees the node's constant inputs. */
static ocr_status constant_call(const nn_model *model, const nn_node *node, nn_arena *arena,
                                nn_call *call, ocr_error *err)
{
    size_t widest = (size_t)model->widest;
    nn_arena_reset(arena);
    nn_slot *slots = nn_arena_take(arena, 2 * widest * sizeof *slots);
    *call = (nn_call){.node = node,
                      .kernels = model->kernels,
                      .slot = nn_arena_take(arena, widest * sizeof(nn_slot *)),
                      .in = nn_arena_take(arena, widest * sizeof(nn_tensor *)),
                      .arena = arena,
                      .err = err};
    if (!slots || !call->slot || !call->in)
        return ocr_no_memory(err);
    call->out = memset(slots + widest, 0, widest * sizeof *slots);
    for (int i = 0; i < OCR_MAX(node->inputs, NN_LEAST_INPUTS); i++) {
        call->in[i] = nn_constant(node->in[i]);
        call->slot[i] = &slots[i];
        slots[i].block = NULL;
    }
    return OCR_OK;
}

static bool can_fold(const nn_node *node, nn_folding folding)
{
    for (int i = 0; i < node->inputs; i++)
        if (node->in[i] && !node->in[i]->constant)
            return false;
    const nn_tensor *weights = node->op == &nn_op_dequantize ? nn_constant(node->in[0]) : NULL;
    return node->op != &nn_op_identity &&
           (folding == NN_FOLD_ALL || !weights || weights->type != NN_I8);
}

static ocr_status fold(nn_model *model, nn_node *node, nn_arena *arena, size_t *folded,
                       ocr_error *err)
{
    nn_call call;
    NN_TRY(constant_call(model, node, arena, &call, err));
    NN_TRY(nn_execute(&call, 1));
    for (int i = 0; i < node->outputs; i++) {
        nn_value *value = node->out[i];
        if (!value)
            continue;
        size_t size = nn_bytes(&call.out[i].tensor);
        if ((*folded += size) > MAX_FOLDED_BYTES)
            return ocr_fail(err, OCR_ERR_LIMIT, "the graph's constants are too large");
        if (!(value->owned = malloc(size + 1)))
            return ocr_no_memory(err);
        value->tensor = call.out[i].tensor;
        value->tensor.data = memcpy(value->owned, value->tensor.data, size);
        value->constant = true;
        value->producer = NULL;
    }
    nn_node_remove(model, node);
    return OCR_OK;
}

ocr_status nn_fold_constants(nn_model *model, nn_folding folding, ocr_error *err)
{
    nn_arena arena = {.sparse = true};
    ocr_status status = OCR_OK;
    size_t folded = 0;
    nn_graph_tidy(model);
    for (nn_node *node = model->first; node && status == OCR_OK; node = node->next) {
        for (int i = 0; i < node->inputs; i++)
            if (nn_made_by(node->in[i], &nn_op_identity))
                node->in[i] = node->in[i]->producer->in[0];
        if (can_fold(node, folding))
            status = fold(model, node, &arena, &folded, err);
    }
    nn_arena_free(&arena);
    nn_graph_tidy(model);
    return status;
}

static bool has_constant_weights(const nn_node *node)
{
    for (int i = 0; i < NN_LEAST_INPUTS; i++)
        if (node->op->weights >> i & 1 && node->in[i] && !node->in[i]->constant)
            return false;
    return node->op->pack != NULL;
}

static ocr_status pack(nn_model *model, nn_node *node, nn_arena *arena, ocr_error *err)
{
    nn_call call;
    NN_TRY(constant_call(model, node, arena, &call, err));
    call.loading = model;
    call.may_round = model->precision == NN_ROUNDED;
    NN_TRY(node->op->pack(&call));
    node->packed = call.packed;
    for (int i = 0; i < NN_LEAST_INPUTS; i++)
        if (node->op->weights >> i & 1 && node->in[i]) {
            node->weight_size += nn_bytes(&node->in[i]->tensor);
            node->in[i] = NULL;
        }
    return OCR_OK;
}

ocr_status nn_pack_weights(nn_model *model, ocr_error *err)
{
    nn_arena arena = {.sparse = true};
    ocr_status status = OCR_OK;
    for (nn_node *node = model->first; node && status == OCR_OK; node = node->next)
        if (has_constant_weights(node))
            status = pack(model, node, &arena, err);
    nn_arena_free(&arena);
    nn_graph_tidy(model);
    return status;
}
