/* Runs a graph. Lifetimes are known from the load, and shapes only now, so each tensor takes the
 * lowest free place in the arena when it is made and gives it up after its last use. */
#include "nn/session.h"

#include <stdlib.h>
#include <string.h>

enum { CACHED_BYTES = 1 << 20 };

struct nn_session {
    const nn_model *model;
    nn_arena arena;
    nn_observer observer;
    void *observer_context;
};

/* The state of one of the runs that proceed together. */
typedef struct {
    nn_slot *values;    /* by nn_value.slot */
    nn_slot *constants; /* of the current node's inputs */
} frame;

typedef struct {
    nn_session *session;
    size_t count;
    bool pixels; /* the inputs stand for the result of model->pixels */
    frame *frames;
    nn_call *calls;
} batch;

nn_session *nn_session_new(const nn_model *model)
{
    nn_session *session = calloc(1, sizeof *session);
    if (session)
        session->model = model;
    return session;
}

void nn_session_free(nn_session *session)
{
    if (!session)
        return;
    nn_arena_free(&session->arena);
    free(session);
}

void nn_session_switch(nn_session *session, const nn_model *model)
{
    session->model = model;
}

void nn_session_observe(nn_session *session, nn_observer observer, void *context)
{
    session->observer = observer;
    session->observer_context = context;
}

static void *take_cleared(nn_arena *arena, size_t count, size_t size)
{
    void *memory = nn_arena_take(arena, count * size);
    return memory ? memset(memory, 0, count * size) : NULL;
}

static ocr_status bind_inputs(const batch *b, const nn_tensor *inputs, const frame *f,
                              ocr_error *err)
{
    const nn_model *model = b->session->model;
    for (size_t i = 0; i < model->inputs; i++) {
        const nn_port *port = &model->input[i];
        if (!nn_shape_valid(&inputs[i]))
            return ocr_fail(err, OCR_ERR_LIMIT, "input '%s' is too large", port->value->name);
        nn_type type = b->pixels ? NN_U8 : port->declared.type;
        int rank = b->pixels ? 4 : port->declared.rank;
        if (inputs[i].type != type || (rank >= 0 && inputs[i].rank != rank))
            return ocr_fail(err, OCR_ERR_UNSUPPORTED,
                            "input '%s' takes element type %d and %d axes, not type %d and %d axes",
                            port->value->name, type, rank, inputs[i].type, inputs[i].rank);
        f->values[(b->pixels ? model->pixels->out[0] : port->value)->slot].tensor = inputs[i];
    }
    return OCR_OK;
}

static ocr_status start(batch *b, ocr_pool *pool, const nn_tensor *inputs, ocr_error *err)
{
    const nn_model *model = b->session->model;
    nn_arena *arena = &b->session->arena;
    size_t widest = (size_t)model->widest;
    nn_arena_reset(arena);
    b->frames = take_cleared(arena, b->count, sizeof(frame));
    b->calls = take_cleared(arena, b->count, sizeof(nn_call));
    if (!b->frames || !b->calls)
        return ocr_no_memory(err);
    for (size_t i = 0; i < b->count; i++) {
        nn_slot *slots = take_cleared(arena, model->slots + 2 * widest, sizeof(nn_slot));
        const nn_slot **slot = take_cleared(arena, widest, sizeof(nn_slot *));
        const nn_tensor **in = take_cleared(arena, widest, sizeof(nn_tensor *));
        if (!slots || !slot || !in)
            return ocr_no_memory(err);
        b->frames[i] = (frame){slots + 2 * widest, slots + widest};
        b->calls[i] = (nn_call){.kernels = model->kernels,
                                .slot = slot,
                                .in = in,
                                .out = slots,
                                .arena = arena,
                                .pool = pool,
                                .err = err};
        NN_TRY(bind_inputs(b, inputs + i * model->inputs, &b->frames[i], err));
    }
    return OCR_OK;
}

static void enter(nn_call *call, const frame *f, const nn_node *node)
{
    call->node = node;
    for (int i = 0; i < OCR_MAX(node->inputs, NN_LEAST_INPUTS); i++) {
        const nn_value *value = node->in[i];
        const nn_slot *slot = NULL;
        if (value && value->constant) {
            f->constants[i].tensor = value->tensor;
            slot = &f->constants[i];
        } else if (value) {
            slot = &f->values[value->slot];
        }
        call->slot[i] = slot;
        call->in[i] = slot ? &slot->tensor : NULL;
    }
    memset(call->out, 0, (size_t)node->outputs * sizeof *call->out);
}

static void leave(const nn_call *call, const frame *f)
{
    const nn_node *node = call->node;
    for (int i = 0; i < node->outputs; i++) {
        if (node->out[i] && node->out[i]->uses)
            f->values[node->out[i]->slot] = call->out[i];
        else
            nn_arena_release(call->out[i].block);
    }
    for (int i = 0; i < node->inputs; i++) {
        const nn_value *value = node->in[i];
        if (value && !value->constant && value->last_user == node) {
            nn_arena_release(f->values[value->slot].block);
            f->values[value->slot].block = NULL;
        }
    }
}

static ocr_status step(const batch *b, const nn_node *node, size_t first, size_t count)
{
    const nn_session *session = b->session;
    for (size_t i = first; i < first + count; i++)
        enter(&b->calls[i], &b->frames[i], node);
    if (session->observer)
        session->observer(session->observer_context, &b->calls[first], false);
    NN_TRY(nn_execute(b->calls + first, count));
    if (session->observer)
        session->observer(session->observer_context, &b->calls[first], true);
    for (size_t i = first; i < first + count; i++)
        leave(&b->calls[i], &b->frames[i]);
    return OCR_OK;
}

/* Where a node's input is small beside its weights, the runs wait for each other, so that the
 * weights come into the cache once for all of them. */
static bool worth_waiting(const batch *b, const nn_node *node)
{
    if (!node->packed || node->in[0]->constant)
        return false;
    size_t size = nn_bytes(&b->frames->values[node->in[0]->slot].tensor);
    return size <= 4 * node->weight_size && size * b->count <= CACHED_BYTES;
}

/* Between such nodes and those that they compute together, each run goes on alone, with its data in
 * cache. The first run finds where they stop. */
static ocr_status run_nodes(const batch *b)
{
    const nn_model *model = b->session->model;
    for (const nn_node *from = b->pixels ? model->pixels->next : model->first, *end; from;
         from = end) {
        bool together = from->op->run_many;
        end = from;
        do {
            NN_TRY(step(b, end, 0, together ? b->count : 1));
            end = end->next;
        } while (end && !together && !end->op->run_many && !worth_waiting(b, end));
        for (size_t i = 1; i < b->count && !together; i++)
            for (const nn_node *node = from; node != end; node = node->next)
                NN_TRY(step(b, node, i, 1));
    }
    return OCR_OK;
}

static ocr_status collect(nn_session *session, const frame *f, nn_tensor *outputs, ocr_error *err)
{
    for (size_t i = 0; i < session->model->outputs; i++) {
        const nn_value *value = session->model->output[i].value;
        outputs[i] = value->constant ? value->tensor : f->values[value->slot].tensor;
        if (!value->constant && f->values[value->slot].block)
            continue;
        /* The caller's input, or a constant, has come straight through. */
        size_t size = nn_bytes(&outputs[i]);
        void *copy = nn_arena_take(&session->arena, size);
        if (!copy)
            return ocr_no_memory(err);
        outputs[i].data = size ? memcpy(copy, outputs[i].data, size) : copy;
    }
    return OCR_OK;
}

ocr_status nn_run_many(nn_session *session, ocr_pool *pool, size_t count, const nn_tensor *inputs,
                       nn_tensor *outputs, ocr_error *err)
{
    if (count == 0)
        return OCR_OK;
    batch b = {.session = session,
               .count = count,
               .pixels = session->model->pixels && inputs->type == NN_U8};
    NN_TRY(start(&b, pool, inputs, err));
    NN_TRY(run_nodes(&b));
    for (size_t i = 0; i < count; i++)
        NN_TRY(collect(session, &b.frames[i], outputs + i * session->model->outputs, err));
    return OCR_OK;
}

ocr_status nn_run(nn_session *session, ocr_pool *pool, const nn_tensor *inputs, nn_tensor *outputs,
                  ocr_error *err)
{
    return nn_run_many(session, pool, 1, inputs, outputs, err);
}
