#include "nn/onnx.h"

#include "nn/op.h"

#include <stdlib.h>
#include <string.h>

enum { MODEL_GRAPH = 7, MODEL_OPSET = 8, MODEL_PROPERTY = 14 };
enum { OPSET_DOMAIN = 1, OPSET_VERSION = 2, PROPERTY_KEY = 1, PROPERTY_VALUE = 2 };
enum { GRAPH_NODE = 1, GRAPH_INITIALIZER = 5, GRAPH_INPUT = 11, GRAPH_OUTPUT = 12 };
enum { NODE_INPUT = 1, NODE_OUTPUT, NODE_NAME, NODE_TYPE, NODE_ATTRIBUTE, NODE_DOMAIN = 7 };
enum { ATTR_NAME = 1, ATTR_F, ATTR_I, ATTR_S, ATTR_T, ATTR_FLOATS = 7, ATTR_INTS, ATTR_STRINGS };
enum { ATTR_TYPE = 20, ATTR_TYPE_FLOAT = 1, ATTR_TYPE_INT = 2, ATTR_TYPE_FLOATS = 6 };
enum { INFO_NAME = 1, INFO_TYPE = 2, TYPE_TENSOR = 1, TYPE_ELEMENT = 1, TYPE_SHAPE = 2 };
enum { SHAPE_DIM = 1, DIM_VALUE = 1, TENSOR_NAME = 8 };
enum { MAX_NODES = 20000, MAX_LINKS = 1024, OLDEST_OPSET = 1 };

typedef struct {
    pb_message name;
    nn_value *value;
} binding;

typedef struct {
    nn_model *model;
    int opset;
    binding *names; /* a hash table that never fills */
    size_t capacity;
    ocr_error *err;
} reader;

/* The first field with this number, or an empty one. */
static pb_field field_of(pb_message message, uint64_t number)
{
    pb_field field, empty = {.body = {message.at, message.at, message.broken}};
    return pb_find(&message, number, &field) ? field : empty;
}

static bool equals(pb_message text, const char *other)
{
    return pb_size(text) == strlen(other) && memcmp(text.at, other, pb_size(text)) == 0;
}

/* A copy that is safe in a message. */
static const char *printable(const reader *r, pb_message text)
{
    size_t length = OCR_MIN(pb_size(text), 80);
    char *copy = nn_graph_alloc(r->model, length + 1, 1);
    for (size_t i = 0; copy && i < length; i++)
        copy[i] = (char)(text.at[i] >= ' ' && text.at[i] <= '~' ? text.at[i] : '?');
    return copy ? copy : "";
}

static binding *look_up(const reader *r, pb_message name)
{
    size_t hash = 0, length = pb_size(name);
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ name.at[i]) * 16777619 + 1;
    for (;; hash++) {
        binding *b = &r->names[hash % r->capacity];
        if (!b->value || (pb_size(b->name) == length && memcmp(b->name.at, name.at, length) == 0))
            return b;
    }
}

static ocr_status define(const reader *r, pb_message name, nn_value **value)
{
    binding *b = look_up(r, name);
    if (b->value)
        return ocr_fail(r->err, OCR_ERR_CORRUPT, "tensor '%s' is defined twice", b->value->name);
    *value = nn_value_new(r->model, printable(r, name));
    *b = (binding){name, *value};
    return *value ? OCR_OK : ocr_no_memory(r->err);
}

static ocr_status use(const reader *r, pb_message name, nn_value **value)
{
    *value = look_up(r, name)->value;
    if (!*value)
        return ocr_fail(r->err, OCR_ERR_CORRUPT, "tensor '%s' is used before it is made",
                        printable(r, name));
    return OCR_OK;
}

static ocr_status read_constant(const reader *r, pb_message message, nn_value *value)
{
    value->constant = true;
    return nn_read_tensor(message, &value->tensor, &value->owned, r->err);
}

/* A bit for each field that an attribute has. */
static uint32_t fields_in(pb_message message)
{
    uint32_t fields = 0;
    for (pb_field field; pb_next(&message, &field);)
        fields |= field.number < 32 ? 1U << field.number : 0;
    return fields;
}

static ocr_status read_attribute_numbers(const reader *r, pb_message message, uint32_t fields,
                                         nn_attribute *out)
{
    uint64_t type = field_of(message, ATTR_TYPE).value;
    bool one_real = type == ATTR_TYPE_FLOAT || fields & 1U << ATTR_F;
    bool single = one_real || type == ATTR_TYPE_INT || fields & 1U << ATTR_I;
    bool real = one_real || type == ATTR_TYPE_FLOATS || fields & 1U << ATTR_FLOATS;
    pb_numbers numbers = real ? pb_numbers_of(message, single ? ATTR_F : ATTR_FLOATS, PB_FIXED32)
                              : pb_numbers_of(message, single ? ATTR_I : ATTR_INTS, PB_VARINT);
    nn_tensor shape = {real ? NN_F32 : NN_I64, !single, {(int64_t)pb_count_numbers(numbers)}, NULL};
    if (!nn_shape_valid(&shape) || !(out->value = nn_constant_new(r->model, &shape)))
        return ocr_no_memory(r->err);
    nn_read_numbers(numbers, &out->value->tensor, nn_count(&shape));
    return OCR_OK;
}

/* A list of strings becomes one text, with a space between them. */
static const char *read_attribute_text(const reader *r, pb_message message)
{
    char text[81];
    size_t length = 0;
    for (pb_field field; pb_next(&message, &field);) {
        if (field.number != ATTR_S && field.number != ATTR_STRINGS)
            continue;
        if (length && length < sizeof text)
            text[length++] = ' ';
        size_t part = OCR_MIN(pb_size(field.body), sizeof text - length);
        memcpy(text + length, field.body.at, part);
        length += part;
    }
    return printable(r, (pb_message){(uint8_t *)text, (uint8_t *)text + length, NULL});
}

static ocr_status read_attribute(const reader *r, pb_message message, nn_attribute *out)
{
    out->name = printable(r, field_of(message, ATTR_NAME).body);
    uint32_t fields = fields_in(message);
    if (fields & (1U << ATTR_S | 1U << ATTR_STRINGS)) {
        out->text = read_attribute_text(r, message);
        return OCR_OK;
    }
    if (!(fields & 1U << ATTR_T))
        return read_attribute_numbers(r, message, fields, out);
    if (!(out->value = nn_value_new(r->model, out->name)))
        return ocr_no_memory(r->err);
    return read_constant(r, field_of(message, ATTR_T).body, out->value);
}

static ocr_status find_operator(const reader *r, pb_message message, const nn_op **op)
{
    const char *type = printable(r, field_of(message, NODE_TYPE).body);
    pb_message domain = field_of(message, NODE_DOMAIN).body;
    bool standard = equals(domain, "") || equals(domain, "ai.onnx");
    *op = nn_op_find(type);
    if (!*op || !((*op)->domain ? equals(domain, (*op)->domain) : standard))
        return ocr_fail(r->err, OCR_ERR_UNSUPPORTED, "operator %s%s%s is not supported",
                        standard ? "" : printable(r, domain), standard ? "" : ".", type);
    if (standard && r->opset < OLDEST_OPSET)
        return ocr_fail(r->err, OCR_ERR_CORRUPT, "operator %s is used without an opset", type);
    return OCR_OK;
}

static ocr_status read_links(const reader *r, pb_message message, nn_node *node)
{
    pb_field field;
    pb_message fields = message;
    for (int i = 0; i < node->inputs && pb_find(&fields, NODE_INPUT, &field); i++)
        if (pb_size(field.body))
            NN_TRY(use(r, field.body, &node->in[i]));
    fields = message;
    for (int i = 0; i < node->outputs && pb_find(&fields, NODE_OUTPUT, &field); i++)
        if (pb_size(field.body)) {
            NN_TRY(define(r, field.body, &node->out[i]));
            node->out[i]->producer = node;
        }
    return OCR_OK;
}

static ocr_status read_node(const reader *r, pb_message message)
{
    const nn_op *op;
    NN_TRY(find_operator(r, message, &op));
    size_t inputs = pb_count(message, NODE_INPUT), outputs = pb_count(message, NODE_OUTPUT);
    size_t attributes = pb_count(message, NODE_ATTRIBUTE);
    if (inputs > MAX_LINKS || outputs > MAX_LINKS || attributes > MAX_LINKS)
        return ocr_fail(r->err, OCR_ERR_LIMIT, "%s has more than %d inputs, outputs or attributes",
                        op->name, MAX_LINKS);
    nn_node *node = nn_node_new(r->model, NULL, op, (int)inputs, (int)outputs);
    if (!node || !(node->attribute = nn_graph_alloc(r->model, attributes, sizeof(nn_attribute))))
        return ocr_no_memory(r->err);
    node->opset = r->opset;
    pb_message name = field_of(message, NODE_NAME).body;
    node->name = printable(r, pb_size(name) ? name : field_of(message, NODE_OUTPUT).body);
    NN_TRY(read_links(r, message, node));
    for (pb_field field; pb_find(&message, NODE_ATTRIBUTE, &field);)
        NN_TRY(read_attribute(r, field.body, &node->attribute[node->attributes++]));
    return nn_node_check(node, r->err);
}

static ocr_status read_declaration(const reader *r, pb_message info, nn_tensor *out)
{
    pb_message type = field_of(field_of(info, INFO_TYPE).body, TYPE_TENSOR).body;
    int64_t element = (int64_t)field_of(type, TYPE_ELEMENT).value;
    pb_message shape = field_of(type, TYPE_SHAPE).body;
    if ((element && !nn_type_size(element)) || pb_count(shape, SHAPE_DIM) > NN_MAX_RANK)
        return ocr_fail(r->err, OCR_ERR_UNSUPPORTED, "the type or rank of '%s' is not supported",
                        printable(r, field_of(info, INFO_NAME).body));
    *out = (nn_tensor){.type = (nn_type)element, .rank = pb_count(type, TYPE_SHAPE) ? 0 : -1};
    for (pb_field dim; out->rank >= 0 && pb_find(&shape, SHAPE_DIM, &dim);) {
        int64_t size = (int64_t)field_of(dim.body, DIM_VALUE).value;
        out->dim[out->rank++] = size > 0 ? size : -1;
    }
    return OCR_OK;
}

static ocr_status read_inputs(const reader *r, pb_message graph)
{
    nn_model *model = r->model;
    for (pb_field field; pb_find(&graph, GRAPH_INPUT, &field);) {
        pb_message name = field_of(field.body, INFO_NAME).body;
        if (nn_constant(look_up(r, name)->value))
            continue; /* old files list their weights as inputs too */
        nn_port *port = &model->input[model->inputs++];
        NN_TRY(read_declaration(r, field.body, &port->declared));
        NN_TRY(define(r, name, &port->value));
        port->value->tensor = port->declared;
        if (!port->declared.type)
            return ocr_fail(r->err, OCR_ERR_UNSUPPORTED, "input '%s' is not a tensor",
                            port->value->name);
    }
    return OCR_OK;
}

static ocr_status read_graph(const reader *r, pb_message graph)
{
    nn_model *model = r->model;
    model->input = nn_graph_alloc(model, pb_count(graph, GRAPH_INPUT), sizeof(nn_port));
    model->output = nn_graph_alloc(model, pb_count(graph, GRAPH_OUTPUT), sizeof(nn_port));
    if (!model->input || !model->output)
        return ocr_no_memory(r->err);
    pb_field field;
    for (pb_message fields = graph; pb_find(&fields, GRAPH_INITIALIZER, &field);) {
        nn_value *value;
        NN_TRY(define(r, field_of(field.body, TENSOR_NAME).body, &value));
        NN_TRY(read_constant(r, field.body, value));
    }
    NN_TRY(read_inputs(r, graph));
    for (pb_message fields = graph; pb_find(&fields, GRAPH_NODE, &field);)
        NN_TRY(read_node(r, field.body));
    for (pb_message fields = graph; pb_find(&fields, GRAPH_OUTPUT, &field);) {
        nn_port *port = &model->output[model->outputs++];
        NN_TRY(read_declaration(r, field.body, &port->declared));
        NN_TRY(use(r, field_of(field.body, INFO_NAME).body, &port->value));
    }
    return model->outputs ? OCR_OK : ocr_fail(r->err, OCR_ERR_CORRUPT, "the graph has no output");
}

static ocr_status read_header(reader *r, pb_message file)
{
    nn_model *model = r->model;
    model->property = nn_graph_alloc(model, pb_count(file, MODEL_PROPERTY), sizeof(nn_property));
    if (!model->property)
        return ocr_no_memory(r->err);
    for (pb_field field; pb_next(&file, &field);) {
        if (field.number == MODEL_OPSET) {
            pb_message domain = field_of(field.body, OPSET_DOMAIN).body;
            uint64_t version = field_of(field.body, OPSET_VERSION).value;
            if (equals(domain, "") || equals(domain, "ai.onnx"))
                r->opset = (int)OCR_MIN(version, 1000);
        } else if (field.number == MODEL_PROPERTY) {
            pb_message key = field_of(field.body, PROPERTY_KEY).body;
            pb_message text = field_of(field.body, PROPERTY_VALUE).body;
            model->property[model->properties++] = (nn_property){
                (const char *)key.at, (const char *)text.at, pb_size(key), pb_size(text)};
        }
    }
    return OCR_OK;
}

static size_t count_names(pb_message graph)
{
    size_t count = pb_count(graph, GRAPH_INITIALIZER) + pb_count(graph, GRAPH_INPUT);
    for (pb_field node; pb_find(&graph, GRAPH_NODE, &node);)
        count += pb_count(node.body, NODE_OUTPUT);
    return count;
}

static ocr_status read_file(reader *r, pb_message file)
{
    pb_message graph = field_of(file, MODEL_GRAPH).body;
    if (!pb_size(graph))
        return ocr_fail(r->err, OCR_ERR_CORRUPT, "not an ONNX model: it has no graph");
    size_t names = count_names(graph);
    if (names > MAX_NODES || pb_count(graph, GRAPH_OUTPUT) > MAX_NODES)
        return ocr_fail(r->err, OCR_ERR_LIMIT, "the graph has more than %d tensors", MAX_NODES);
    r->capacity = 2 * names + 1;
    if (!(r->names = calloc(r->capacity, sizeof *r->names)))
        return ocr_no_memory(r->err);
    NN_TRY(read_header(r, file));
    return read_graph(r, graph);
}

ocr_status nn_read_model(nn_model *model, const void *bytes, size_t size, ocr_error *err)
{
    if (size == 0)
        return ocr_fail(err, OCR_ERR_CORRUPT, "not an ONNX model: the file is empty");
    bool broken = false;
    reader r = {.model = model, .err = err};
    ocr_status status = read_file(&r, (pb_message){bytes, (const uint8_t *)bytes + size, &broken});
    free(r.names);
    if (broken)
        return ocr_fail(err, OCR_ERR_CORRUPT, "not an ONNX model, or one that is cut short");
    return status;
}
