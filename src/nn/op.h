/* What an operator is, and what it may ask of the run around it. */
#ifndef OCR_NN_OP_H
#define OCR_NN_OP_H

#include "nn/graph.h"

/* A tensor during a run. */
typedef struct {
    nn_tensor tensor;
    void *block; /* its reference into the arena; NULL for an input or a constant */
} nn_slot;

/* One execution of a node. */
typedef struct {
    const nn_node *node;
    const nn_kernels *kernels;
    const nn_slot **slot; /* of the inputs */
    const nn_tensor **in; /* NULL where omitted; at least NN_LEAST_INPUTS entries */
    nn_slot *out;
    const void *packed;
    nn_arena *arena;
    nn_model *loading; /* while weights are packed for good */
    bool may_round;    /* likewise, with NN_ROUNDED */
    void **temporaries;
    ocr_pool *pool;
    ocr_error *err;
} nn_call;

/* How an operator deals with a transposed input, for the layout pass. */
typedef enum {
    NN_ONNX_ORDER,       /* needs the axes as ONNX has them */
    NN_CHANNELS_LAST,    /* input 0 and output 0 have their channels last */
    NN_ANY_ORDER,        /* follows node->order for input 0; the outputs keep that order */
    NN_ANY_SHARED_ORDER, /* the same, where all inputs have one order */
} nn_layout;

struct nn_op {
    const char *name;
    const char *domain;     /* NULL for the standard one */
    const char *attributes; /* those that it knows, with a space between them */
    int required, inputs;   /* the first `required` must be there; -1 inputs: any number */
    int outputs;            /* the most; 0 means 1 */
    nn_layout layout;
    int variant;      /* tells apart the operators that share their functions */
    unsigned weights; /* a bit for each input that `pack` reads and `run` does not */
    /* Refuses attribute values at load. Optional. */
    ocr_status (*check)(nn_node *node, ocr_error *err);
    /* Sets call->packed: once, if the weights are constant, and otherwise before each run. */
    ocr_status (*pack)(nn_call *call);
    ocr_status (*run)(nn_call *call);
    /* Instead of `run`: the node's calls in several runs, which share their packed weights. */
    ocr_status (*run_many)(nn_call *calls, size_t count);
};

const nn_op *nn_op_find(const char *name);
ocr_status nn_node_check(nn_node *node, ocr_error *err);

/* A failure whose message starts with the operator and the node's name. */
void nn_node_error(const nn_node *node, ocr_error *err, ocr_status code, const char *fmt, ...)
    OCR_PRINTF(4, 5);
#define nn_refuse(node, err, ...)                                                                  \
    (nn_node_error(node, err, OCR_ERR_UNSUPPORTED, __VA_ARGS__), OCR_ERR_UNSUPPORTED)
#define nn_invalid(call, ...)                                                                      \
    (nn_node_error((call)->node, (call)->err, OCR_ERR_CORRUPT, __VA_ARGS__), OCR_ERR_CORRUPT)
/* Refuses a text attribute that is none of `choices`. */
ocr_status nn_check_choice(const nn_node *node, const char *name, const char *const *choices,
                           ocr_error *err);
/* Refuses an input, if it is there, of another type. */
ocr_status nn_expect_type(const nn_call *call, int input, nn_type type);

/* Makes an output of this type and shape, and points tensor->data at it. */
ocr_status nn_output(nn_call *call, int index, nn_tensor *tensor);
/* Makes output 0 the data of input 0 under another shape with as many elements. */
ocr_status nn_output_view(nn_call *call, const nn_tensor *shape);

/* Memory until the call ends, not cleared. NULL without memory. */
void *nn_temporary(nn_call *call, size_t count, size_t size);
/* Cleared memory that lasts as long as call->packed. NULL without memory. */
void *nn_lasting(nn_call *call, size_t count, size_t size);
void nn_release_temporaries(nn_call *call);

/* Packs the weights if need be, and runs the calls of one node. */
ocr_status nn_execute(nn_call *calls, size_t count);

/* Calls task for each index below `count`, with `scratch_size` bytes that are its own meanwhile.
 * `work`, in multiply-adds or so for all tasks, decides whether other threads are worth waking. */
typedef void (*nn_task)(const void *context, size_t index, void *scratch);
ocr_status nn_parallel(nn_call *call, size_t count, size_t work, size_t scratch_size, nn_task task,
                       const void *context);

/* Where ONNX's axis, which may count from the end, is stored; -1 if there is no such axis. */
int nn_stored_axis(const nn_node *node, int64_t axis, int rank);
/* A list that older opsets give as an attribute and newer ones as an input; NULL if absent. */
const nn_tensor *nn_list(const nn_call *call, const char *attribute, int input);
/* Sets a bit for each stored axis in a list. */
ocr_status nn_axis_set(const nn_call *call, const nn_tensor *axes, int rank, unsigned *set);

#endif
