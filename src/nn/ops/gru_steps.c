/* Sequences advance together, longest first, so that each recurrent weight is read once for all of
 * them. A backward pass starts at the sequence's own end: no result depends on its neighbours. */
#include "nn/ops/gru.h"

#include <stdlib.h>
#include <string.h>

/* A task is one direction of a group. The input product is taken ahead for a chunk of steps. */
enum { GROUP = 12, CHUNK = 48 };

typedef struct {
    const nn_kernels *kernels;
    const nn_gru *gru;
    const nn_sequence *sequences;
    size_t count, group;
} plan;

typedef struct {
    const nn_kernels *kernels;
    const nn_gru_direction *direction;
    const nn_sequence *sequences;
    size_t side, hidden;
    bool reset_first;
    float *ahead;         /* [sequence][step of the chunk][3 * hidden] */
    float *products;      /* [sequence][3 * hidden] */
    float *state, *reset; /* [sequence][hidden] */
    uint8_t *bytes;       /* the state for int8 weights, or NULL */
} task;

static void multiply(const task *t, const void *a, size_t rows, size_t stride, const nn_matrix *b,
                     float *out)
{
    nn_multiply(t->kernels, &(nn_product){.b = b,
                                          .a = a,
                                          .rows = rows,
                                          .a_stride = stride,
                                          .out = out,
                                          .out_stride = 3 * t->hidden});
}

/* Where a sequence's step lies in time, and where the input product for it is kept. */
static size_t time_of(const task *t, size_t row, size_t step)
{
    return t->direction->backward ? t->sequences[row].length - 1 - step : step;
}

static float *ahead_of(const task *t, size_t row, size_t step)
{
    size_t place = t->direction->backward ? CHUNK - 1 - step % CHUNK : step % CHUNK;
    return t->ahead + (row * CHUNK + place) * 3 * t->hidden;
}

static void multiply_ahead(const task *t, size_t active, size_t step)
{
    for (size_t row = 0; row < active; row++) {
        const nn_sequence *s = &t->sequences[row];
        size_t count = OCR_MIN(s->length - step, CHUNK);
        size_t earliest = t->direction->backward ? step + count - 1 : step;
        multiply(t, s->x + time_of(t, row, earliest) * s->x_step, count, s->x_step,
                 &t->direction->input, ahead_of(t, row, earliest));
    }
}

/* Without linear_before_reset, the candidate's product has to wait for the reset gate. */
static void multiply_reset_state(const task *t, size_t active, size_t step)
{
    const nn_kernels *k = t->kernels;
    size_t hidden = t->hidden;
    for (size_t row = 0; row < active; row++) {
        float *reset = t->reset + row * hidden;
        k->arithmetic(NN_ADD, ahead_of(t, row, step) + hidden, 1,
                      t->products + (3 * row + 1) * hidden, 1, reset, hidden);
        k->activate(&(nn_activation){.curve = NN_SIGMOID, .scale = 1}, reset, reset, hidden);
        k->arithmetic(NN_MUL, reset, 1, t->state + row * hidden, 1, reset, hidden);
    }
    multiply(t, t->reset, active, hidden * sizeof(float), &t->direction->candidate,
             t->products + 2 * hidden);
}

static void advance(const task *t, size_t active, size_t step)
{
    size_t hidden = t->hidden;
    if (t->bytes)
        multiply(t, t->bytes, active, hidden, &t->direction->recurrent, t->products);
    else
        multiply(t, t->state, active, hidden * sizeof(float), &t->direction->recurrent,
                 t->products);
    if (t->reset_first)
        multiply_reset_state(t, active, step);
    for (size_t row = 0; row < active; row++) {
        const nn_sequence *s = &t->sequences[row];
        t->kernels->gru_gates(
            &(nn_gates){.size = hidden,
                        .x = ahead_of(t, row, step),
                        .h = t->products + row * 3 * hidden,
                        .reset_applied = t->reset_first,
                        .state = t->state + row * hidden,
                        .copy = s->y + time_of(t, row, step) * s->y_step + t->side * s->y_direction,
                        .bytes = t->bytes ? t->bytes + row * hidden : NULL});
    }
}

static size_t scratch_floats(const plan *p)
{
    return p->group * p->gru->hidden * (3 * CHUNK + 3 + 2);
}

static void run_task(const void *context, size_t index, void *scratch)
{
    const plan *p = context;
    const nn_gru *gru = p->gru;
    size_t first = index / gru->directions * p->group, side = index % gru->directions;
    size_t count = OCR_MIN(p->count - first, p->group), hidden = gru->hidden;
    task t = {p->kernels, &gru->direction[side], p->sequences + first, side,
              hidden,     gru->reset_first,      .ahead = scratch};
    t.products = t.ahead + count * CHUNK * 3 * hidden;
    t.state = t.products + count * 3 * hidden;
    t.reset = t.state + count * hidden;
    if (t.direction->recurrent.scale) /* which has neither an initial state nor reset_first */
        t.bytes = memset(t.reset, 128, count * hidden);
    for (size_t row = 0; row < count; row++)
        memcpy(t.state + row * hidden,
               t.sequences[row].state + side * t.sequences[row].state_direction,
               hidden * sizeof(float));
    for (size_t step = 0, active = count; step < t.sequences->length; step++) {
        while (t.sequences[active - 1].length <= step)
            active--;
        if (step % CHUNK == 0)
            multiply_ahead(&t, active, step);
        advance(&t, active, step);
    }
    for (size_t row = 0; row < count; row++)
        memcpy(t.sequences[row].state + side * t.sequences[row].state_direction,
               t.state + row * hidden, hidden * sizeof(float));
}

static int longest_first(const void *left, const void *right)
{
    const nn_sequence *a = left, *b = right;
    return OCR_ORDER(b->length, a->length);
}

ocr_status nn_gru_run(nn_call *call, const nn_gru *gru, nn_sequence *sequences, size_t count)
{
    if (count == 0)
        return OCR_OK;
    qsort(sequences, count, sizeof *sequences, longest_first);
    size_t groups = nn_ceil_div(count, GROUP);
    plan p = {call->kernels, gru, sequences, count, nn_ceil_div(count, groups)};
    size_t work = count * sequences->length * gru->directions * 3 * gru->hidden *
                  (gru->features + gru->hidden);
    return nn_parallel(call, nn_ceil_div(count, p.group) * gru->directions, work,
                       scratch_floats(&p) * sizeof(float), run_task, &p);
}
