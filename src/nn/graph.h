/* The graph as the reader builds it, the passes rewrite it and a session runs it. */
#ifndef OCR_NN_GRAPH_H
#define OCR_NN_GRAPH_H

#include "nn/arena.h"
#include "nn/kernels/kernels.h"
#include "nn/tensor.h"

#include <stdatomic.h>

typedef struct nn_node nn_node;
typedef struct nn_op nn_op;

typedef struct nn_value {
    const char *name;
    nn_tensor tensor; /* a constant's contents, or what the graph declares; rank -1 if unknown */
    bool constant;
    void *owned; /* a constant's data, where it is not part of the file */
    nn_node *producer;
    /* Set by nn_graph_tidy. Being an output of the graph counts as a use. */
    int uses;
    nn_node *last_user; /* NULL for an output of the graph */
    size_t slot;
    struct nn_value *next;
} nn_value;

typedef struct {
    const char *name;
    const char *text;
    nn_value *value; /* a tensor, or numbers as one; NULL for text */
} nn_attribute;

/* Axis i of the ONNX tensor is stored as axis[i]. With rank 0 they are the same. */
typedef struct {
    int rank;
    int axis[NN_MAX_RANK];
} nn_order;

/* The work that a node took over from its neighbours, in the order in which it applies. */
typedef struct {
    nn_quant input;               /* input 0 is uint8 */
    const float *weight_scale[2]; /* inputs 1 and 2 are int8, with these scales by output channel */
    const float *scale, *shift;   /* by output channel; both or neither */
    nn_quant addend;              /* the residual of a Conv, or input 1 of an Add, is uint8 */
    nn_activation activation;
    int pool[2];     /* a max-pool's height and width, 1 or 2 and equal to its strides; or 0 */
    nn_quant output; /* the output is uint8 */
    bool planar;     /* a channels-last operator writes channels first */
} nn_fused;

enum {
    NN_RESIDUAL = 3,    /* the input of a Conv that is added to its result */
    NN_LEAST_INPUTS = 8 /* every node has this many entries in `in`, NULL where omitted */
};

struct nn_node {
    const nn_op *op;
    const char *name;
    int opset;
    int inputs, outputs, attributes;
    nn_value **in, **out;
    nn_attribute *attribute;
    nn_order order; /* of the data that it reads; for a Transpose, the permutation */
    nn_fused fused;
    const void *packed; /* the weights, where they are constant */
    size_t weight_size; /* in bytes, before they were packed */
    nn_node *previous, *next;
};

typedef struct {
    const char *key, *text;
    size_t key_length, length;
} nn_property;

typedef struct {
    nn_value *value;
    nn_tensor declared;
} nn_port;

struct nn_model {
    const nn_kernels *kernels;
    nn_precision precision;
    nn_arena memory;
    atomic_bool growing; /* held by the one run that may add to `memory` */
    nn_node *first, *last;
    nn_value *values;
    nn_port *input, *output;
    nn_property *property;
    size_t inputs, outputs, properties;
    const nn_node *pixels; /* makes the input's bytes with the channels last, or NULL */
    nn_quant pixel_quant;
    size_t slots;       /* values that a run holds */
    int widest;         /* the most inputs or outputs of a node */
    bool out_of_memory; /* a pass skipped a step for lack of memory */
};

/* These give NULL without memory, and note it in the model. */
void *nn_graph_alloc(nn_model *model, size_t count, size_t size);
nn_value *nn_value_new(nn_model *model, const char *name);
nn_value *nn_constant_new(nn_model *model, const nn_tensor *shape); /* with room for its data */
/* Placed before `before`, or at the end for NULL. */
nn_node *nn_node_new(nn_model *model, nn_node *before, const nn_op *op, int inputs, int outputs);

void nn_node_remove(nn_model *model, nn_node *node);
void nn_node_set_output(nn_node *node, int index, nn_value *value);

/* Removes the nodes that no output needs, frees unused constants, and counts uses. */
void nn_graph_tidy(nn_model *model);

/* The producer of a value, if it is this operator. Accepts NULL. */
nn_node *nn_made_by(const nn_value *value, const nn_op *op);
/* The one node that reads a value, or NULL. */
nn_node *nn_sole_user(const nn_value *value);
/* A constant's tensor, or NULL. Accepts NULL. */
const nn_tensor *nn_constant(const nn_value *value);

const nn_tensor *nn_attr(const nn_node *node, const char *name); /* NULL if absent or text */
int64_t nn_attr_int(const nn_node *node, const char *name, int64_t fallback);
float nn_attr_float(const nn_node *node, const char *name, float fallback);
const char *nn_attr_text(const nn_node *node, const char *name, const char *fallback);
/* The index of a text attribute among NULL-ended `choices`: 0 if absent, -1 if none matches. */
int nn_attr_choice(const nn_node *node, const char *name, const char *const *choices);

#endif
