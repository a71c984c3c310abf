#include "nn/graph.h"

#include <stdlib.h>
#include <string.h>

void *nn_graph_alloc(nn_model *model, size_t count, size_t size)
{
    size_t bytes;
    void *memory = ocr_mul_size(count, size, &bytes) ? nn_arena_keep(&model->memory, bytes) : NULL;
    model->out_of_memory |= !memory;
    return memory;
}

nn_value *nn_value_new(nn_model *model, const char *name)
{
    nn_value *value = nn_graph_alloc(model, 1, sizeof *value);
    if (!value)
        return NULL;
    *value = (nn_value){.name = name, .tensor.rank = -1, .next = model->values};
    model->values = value;
    return value;
}

nn_value *nn_constant_new(nn_model *model, const nn_tensor *shape)
{
    nn_value *value = nn_value_new(model, "");
    if (!value)
        return NULL;
    value->constant = true;
    value->tensor = *shape;
    value->tensor.data = nn_graph_alloc(model, nn_bytes(shape), 1);
    return value->tensor.data ? value : NULL;
}

nn_node *nn_node_new(nn_model *model, nn_node *before, const nn_op *op, int inputs, int outputs)
{
    size_t room = (size_t)OCR_MAX(inputs, NN_LEAST_INPUTS);
    nn_node *node = nn_graph_alloc(model, 1, sizeof *node);
    nn_value **links = nn_graph_alloc(model, room + (size_t)outputs, sizeof(nn_value *));
    if (!node || !links)
        return NULL;
    *node = (nn_node){.op = op,
                      .name = before ? before->name : "",
                      .opset = before ? before->opset : 0,
                      .inputs = inputs,
                      .outputs = outputs,
                      .in = links,
                      .out = links + room,
                      .fused.activation = NN_NO_ACTIVATION,
                      .previous = before ? before->previous : model->last,
                      .next = before};
    *(node->previous ? &node->previous->next : &model->first) = node;
    *(before ? &before->previous : &model->last) = node;
    model->widest = OCR_MAX(model->widest, OCR_MAX((int)room, outputs));
    return node;
}

void nn_node_remove(nn_model *model, nn_node *node)
{
    *(node->previous ? &node->previous->next : &model->first) = node->next;
    *(node->next ? &node->next->previous : &model->last) = node->previous;
}

void nn_node_set_output(nn_node *node, int index, nn_value *value)
{
    node->out[index] = value;
    value->producer = node;
}

static bool is_needed(const nn_node *node)
{
    for (int i = 0; i < node->outputs; i++)
        if (node->out[i] && node->out[i]->uses)
            return true;
    return false;
}

void nn_graph_tidy(nn_model *model)
{
    for (nn_value *value = model->values; value; value = value->next) {
        value->uses = 0;
        value->last_user = NULL;
    }
    for (size_t i = 0; i < model->outputs; i++)
        model->output[i].value->uses++;
    for (nn_node *node = model->last; node; node = node->previous) {
        if (!is_needed(node)) {
            nn_node_remove(model, node);
            continue;
        }
        for (int i = 0; i < node->inputs; i++)
            if (node->in[i] && node->in[i]->uses++ == 0)
                node->in[i]->last_user = node;
        for (int i = 0; i < node->attributes; i++)
            if (node->attribute[i].value)
                node->attribute[i].value->uses++;
    }
    for (nn_value *value = model->values; value; value = value->next)
        if (value->owned && !value->uses) {
            free(value->owned);
            value->owned = value->tensor.data = NULL;
        }
}

nn_node *nn_made_by(const nn_value *value, const nn_op *op)
{
    return value && value->producer && value->producer->op == op ? value->producer : NULL;
}

nn_node *nn_sole_user(const nn_value *value)
{
    return value && value->uses == 1 ? value->last_user : NULL;
}

const nn_tensor *nn_constant(const nn_value *value)
{
    return value && value->constant ? &value->tensor : NULL;
}

static const nn_attribute *find_attribute(const nn_node *node, const char *name)
{
    for (int i = 0; i < node->attributes; i++)
        if (*node->attribute[i].name == *name && strcmp(node->attribute[i].name, name) == 0)
            return &node->attribute[i];
    return NULL;
}

const nn_tensor *nn_attr(const nn_node *node, const char *name)
{
    const nn_attribute *attribute = find_attribute(node, name);
    return attribute ? nn_constant(attribute->value) : NULL;
}

int64_t nn_attr_int(const nn_node *node, const char *name, int64_t fallback)
{
    const nn_tensor *value = nn_attr(node, name);
    return value && nn_count(value) ? nn_get_int(value, 0) : fallback;
}

float nn_attr_float(const nn_node *node, const char *name, float fallback)
{
    const nn_tensor *value = nn_attr(node, name);
    return value && nn_count(value) ? (float)nn_get_real(value, 0) : fallback;
}

const char *nn_attr_text(const nn_node *node, const char *name, const char *fallback)
{
    const nn_attribute *attribute = find_attribute(node, name);
    return attribute && attribute->text ? attribute->text : fallback;
}

int nn_attr_choice(const nn_node *node, const char *name, const char *const *choices)
{
    const char *text = nn_attr_text(node, name, choices[0]);
    for (int i = 0; choices[i]; i++)
        if (strcmp(text, choices[i]) == 0)
            return i;
    return -1;
}
