#include "nn/op.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

/* Less work than this takes less time than waking a thread. */
enum { WORTH_THREADS = 4 << 20 };

void nn_node_error(const nn_node *node, ocr_error *err, ocr_status code, const char *fmt, ...)
{
    char cause[160];
    va_list arguments;
    va_start(arguments, fmt);
    vsnprintf(cause, sizeof cause, fmt, arguments);
    va_end(arguments);
    ocr_set_error(err, code, "%s '%s': %s", node->op->name, node->name, cause);
}

static bool lists_word(const char *list, const char *word)
{
    for (const char *at = list; at && *at; at += strspn(at, " ")) {
        size_t length = strcspn(at, " ");
        if (length == strlen(word) && memcmp(at, word, length) == 0)
            return true;
        at += length;
    }
    return false;
}

ocr_status nn_node_check(nn_node *node, ocr_error *err)
{
    const nn_op *op = node->op;
    for (int i = 0; i < node->attributes; i++)
        if (!lists_word(op->attributes, node->attribute[i].name))
            return nn_refuse(node, err, "attribute %s is not supported", node->attribute[i].name);
    if (op->inputs >= 0 && node->inputs > op->inputs)
        return nn_refuse(node, err, "%d inputs are not supported", node->inputs);
    for (int i = 0; i < (op->inputs < 0 ? OCR_MAX(node->inputs, 1) : op->required); i++)
        if (!node->in[i])
            return nn_refuse(node, err, "input %d is missing", i);
    while (node->outputs > 0 && !node->out[node->outputs - 1])
        node->outputs--;
    if (node->outputs < 1 || node->outputs > OCR_MAX(op->outputs, 1))
        return nn_refuse(node, err, "%d outputs are not supported", node->outputs);
    return op->check ? op->check(node, err) : OCR_OK;
}

ocr_status nn_check_choice(const nn_node *node, const char *name, const char *const *choices,
                           ocr_error *err)
{
    if (nn_attr_choice(node, name, choices) < 0)
        return nn_refuse(node, err, "%s=%s is not supported", name, nn_attr_text(node, name, ""));
    return OCR_OK;
}

ocr_status nn_expect_type(const nn_call *call, int input, nn_type type)
{
    if (call->in[input] && call->in[input]->type != type)
        return nn_refuse(call->node, call->err, "element type %d of input %d is not supported",
                         call->in[input]->type, input);
    return OCR_OK;
}

ocr_status nn_output(nn_call *call, int index, nn_tensor *tensor)
{
    if (!nn_shape_valid(tensor)) {
        nn_node_error(call->node, call->err, OCR_ERR_LIMIT,
                      "the result has a negative size or more than %" PRId64 " elements",
                      (int64_t)NN_MAX_ELEMENTS);
        return OCR_ERR_LIMIT;
    }
    if (!(tensor->data = nn_arena_take(call->arena, nn_bytes(tensor))))
        return ocr_no_memory(call->err);
    call->out[index] = (nn_slot){*tensor, tensor->data};
    return OCR_OK;
}

ocr_status nn_output_view(nn_call *call, const nn_tensor *shape)
{
    if (!nn_shape_valid(shape) || nn_count(shape) != nn_count(call->in[0]))
        return nn_invalid(call, "the new shape has another number of elements");
    nn_slot *out = &call->out[0];
    *out = (nn_slot){*shape, call->slot[0]->block};
    out->tensor.type = call->in[0]->type;
    out->tensor.data = call->in[0]->data;
    nn_arena_share(out->block);
    return OCR_OK;
}

/* Temporaries form a list through the word at the start of each block. */
void *nn_temporary(nn_call *call, size_t count, size_t size)
{
    size_t bytes;
    if (!ocr_mul_size(count, size, &bytes) || bytes > SIZE_MAX / 2)
        return NULL;
    void **block = nn_arena_take(call->arena, NN_ALIGN + bytes);
    if (!block)
        return NULL;
    *block = call->temporaries;
    call->temporaries = block;
    return (char *)block + NN_ALIGN;
}

void nn_release_temporaries(nn_call *call)
{
    while (call->temporaries) {
        void **block = call->temporaries;
        call->temporaries = *block;
        nn_arena_release(block);
    }
}

void *nn_lasting(nn_call *call, size_t count, size_t size)
{
    if (call->loading)
        return nn_graph_alloc(call->loading, count, size);
    void *memory = nn_temporary(call, count, size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

static ocr_status execute_one(const nn_op *op, nn_call *call)
{
    if (op->pack && !call->packed)
        NN_TRY(op->pack(call));
    return op->run_many ? op->run_many(call, 1) : op->run(call);
}

ocr_status nn_execute(nn_call *calls, size_t count)
{
    const nn_node *node = calls->node;
    ocr_status status = OCR_OK;
    for (size_t i = 0; i < count; i++)
        calls[i].packed = node->packed;
    if (node->op->run_many && node->packed)
        status = node->op->run_many(calls, count);
    else
        for (size_t i = 0; i < count && status == OCR_OK; i++)
            status = execute_one(node->op, &calls[i]);
    for (size_t i = 0; i < count; i++)
        nn_release_temporaries(&calls[i]);
    return status;
}

typedef struct {
    nn_task task;
    const void *context;
    size_t count, scratch_size;
    char *scratch;
    atomic_size_t next;
} shared_loop;

static void claim_tasks(void *context, size_t worker)
{
    shared_loop *loop = context;
#if defined(__x86_64__)
    /* Dead channels of trained networks make denormals, which cost Intel's cores a hundred cycles.
     */
    enum { FLUSH_DENORMALS = 0x8040 };
    unsigned mode = _mm_getcsr();
    _mm_setcsr(mode | FLUSH_DENORMALS);
#endif
    for (size_t i; (i = atomic_fetch_add(&loop->next, 1)) < loop->count;)
        loop->task(loop->context, i, loop->scratch + worker * loop->scratch_size);
#if defined(__x86_64__)
    _mm_setcsr(mode);
#endif
}

ocr_status nn_parallel(nn_call *call, size_t count, size_t work, size_t scratch_size, nn_task task,
                       const void *context)
{
    size_t workers = work < WORTH_THREADS ? 1 : (size_t)ocr_pool_threads(call->pool);
    workers = OCR_MIN(workers, count);
    shared_loop loop = {task, context, count, nn_round_up(scratch_size, NN_ALIGN), NULL, 0};
    if (!(loop.scratch = nn_temporary(call, workers, loop.scratch_size)))
        return ocr_no_memory(call->err);
    ocr_pool_for(call->pool, workers, claim_tasks, &loop);
    return OCR_OK;
}

int nn_stored_axis(const nn_node *node, int64_t axis, int rank)
{
    if (axis < -rank || axis >= rank)
        return -1;
    int index = (int)(axis < 0 ? axis + rank : axis);
    return node->order.rank == rank ? node->order.axis[index] : index;
}

const nn_tensor *nn_list(const nn_call *call, const char *attribute, int input)
{
    return call->in[input] ? call->in[input] : nn_attr(call->node, attribute);
}

ocr_status nn_axis_set(const nn_call *call, const nn_tensor *axes, int rank, unsigned *set)
{
    *set = 0;
    for (size_t i = 0; i < nn_count(axes); i++) {
        int axis = nn_stored_axis(call->node, nn_get_int(axes, i), rank);
        if (axis < 0 || *set >> axis & 1)
            return nn_invalid(call, "an axis is out of range or named twice");
        *set |= 1U << axis;
    }
    return OCR_OK;
}
