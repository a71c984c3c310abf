/* GRU: its attributes, weights and tensors. The rows of all calls become one list of sequences. */
#include "nn/ops/gru.h"
#include "nn/ops/ops.h"

#include <string.h>

enum { X, W, R, B, LENGTHS, INITIAL };
enum { FORWARD, REVERSE, BIDIRECTIONAL };
static const char *const directions[] = {"forward", "reverse", "bidirectional", NULL};

static ocr_status check(nn_node *node, ocr_error *err)
{
    static const char *const usual[] = {"Sigmoid Tanh", "Sigmoid Tanh Sigmoid Tanh", NULL};
    NN_TRY(nn_check_choice(node, "activations", usual, err));
    return nn_check_choice(node, "direction", directions, err);
}

/* Packs `count` rows of W or R, from row `first` of all directions. */
static ocr_status pack_rows(nn_call *call, int input, size_t first, size_t count, const float *bias,
                            nn_matrix *matrix)
{
    const nn_tensor *tensor = call->in[input];
    const nn_fused *fused = &call->node->fused;
    size_t depth = (size_t)tensor->dim[2];
    nn_weights weights = nn_weights_of(
        fused, (const char *)tensor->data + first * depth * nn_type_size(tensor->type), first);
    weights.columns = count;
    weights.column_stride = weights.channels = depth;
    weights.channel_stride = 1;
    weights.bias = bias;
    if (input == R && weights.weight_scale) {
        weights.weight_scale = fused->weight_scale[1] + first;
        weights.input = (nn_quant){1.0F / NN_STATE_STEPS, 128};
    }
    return nn_pack_matrix(call, &weights, matrix);
}

static ocr_status pack_direction(nn_call *call, nn_gru *gru, size_t index)
{
    nn_gru_direction *d = &gru->direction[index];
    size_t hidden = gru->hidden, first = index * 3 * hidden;
    const float *w_bias = call->in[B] ? (const float *)call->in[B]->data + 2 * first : NULL;
    const float *r_bias = w_bias ? w_bias + 3 * hidden : NULL;
    d->backward = index == 1 || nn_attr_choice(call->node, "direction", directions) == REVERSE;
    NN_TRY(pack_rows(call, W, first, 3 * hidden, w_bias, &d->input));
    NN_TRY(pack_rows(call, R, first, (gru->reset_first ? 2 : 3) * hidden, r_bias, &d->recurrent));
    if (!gru->reset_first)
        return OCR_OK;
    return pack_rows(call, R, first + 2 * hidden, hidden, r_bias ? r_bias + 2 * hidden : NULL,
                     &d->candidate);
}

static ocr_status pack(nn_call *call)
{
    const nn_node *node = call->node;
    const nn_tensor *w = call->in[W], *r = call->in[R], *b = call->in[B];
    NN_TRY(nn_expect_type(call, W, node->fused.weight_scale[0] ? NN_I8 : NN_F32));
    NN_TRY(nn_expect_type(call, R, w->type));
    NN_TRY(nn_expect_type(call, B, NN_F32));
    int64_t count = nn_attr_choice(node, "direction", directions) == BIDIRECTIONAL ? 2 : 1;
    int64_t hidden = r->rank == 3 ? r->dim[2] : 0;
    if (!hidden || nn_attr_int(node, "hidden_size", hidden) != hidden || r->dim[0] != count ||
        r->dim[1] != 3 * hidden || w->rank != 3 || w->dim[0] != count || w->dim[1] != 3 * hidden ||
        (b && nn_count(b) != (size_t)(6 * hidden * count)))
        return nn_invalid(call, "W, R and B do not fit hidden_size and direction");
    nn_gru *gru = nn_lasting(call, 1, sizeof *gru);
    if (!gru)
        return ocr_no_memory(call->err);
    *gru = (nn_gru){(size_t)w->dim[2], (size_t)hidden, (size_t)count,
                    .reset_first = !nn_attr_int(node, "linear_before_reset", 0)};
    for (size_t i = 0; i < gru->directions; i++)
        NN_TRY(pack_direction(call, gru, i));
    call->packed = gru;
    return OCR_OK;
}

static bool batch_first(const nn_call *call)
{
    return nn_attr_int(call->node, "layout", 0) != 0;
}

static ocr_status make_outputs(nn_call *call, const nn_gru *gru)
{
    const nn_tensor *x = call->in[X], *lengths = call->in[LENGTHS], *initial = call->in[INITIAL];
    NN_TRY(nn_expect_type(call, X, call->node->fused.input.scale != 0 ? NN_U8 : NN_F32));
    NN_TRY(nn_expect_type(call, INITIAL, NN_F32));
    if (x->rank != 3 || (size_t)x->dim[2] != gru->features)
        return nn_invalid(call, "the input does not fit W");
    int64_t count = (int64_t)gru->directions, hidden = (int64_t)gru->hidden;
    int64_t rows = x->dim[!batch_first(call)], steps = x->dim[batch_first(call)];
    nn_tensor y = {NN_F32, 4, {steps, count, rows, hidden}, NULL};
    nn_tensor state = {NN_F32, 3, {count, rows, hidden}, NULL};
    if (batch_first(call)) {
        y = (nn_tensor){NN_F32, 4, {rows, steps, count, hidden}, NULL};
        state = (nn_tensor){NN_F32, 3, {rows, count, hidden}, NULL};
    }
    if ((lengths && nn_count(lengths) != (size_t)rows) ||
        (initial && !nn_same_shape(initial, &state)))
        return nn_invalid(call, "sequence_lens or initial_h does not fit the input");
    for (size_t i = 0; lengths && i < nn_count(lengths); i++)
        if (nn_get_int(lengths, i) < 0 || nn_get_int(lengths, i) > steps)
            return nn_invalid(call, "a sequence length is out of range");
    NN_TRY(nn_output(call, 0, &y));
    NN_TRY(nn_output(call, 1, &state));
    if (lengths)
        memset(y.data, 0, nn_bytes(&y));
    if (initial && nn_count(&state))
        memcpy(state.data, initial->data, nn_bytes(&state));
    else
        memset(state.data, 0, nn_bytes(&state));
    return OCR_OK;
}

static nn_sequence sequence_of(const nn_call *call, const nn_gru *gru, size_t row)
{
    const nn_tensor *x = call->in[X];
    size_t hidden = gru->hidden, x_size = gru->features * nn_type_size(x->type);
    size_t outer = (size_t)x->dim[0], inner = (size_t)x->dim[1], both = gru->directions * hidden;
    const char *data = x->data;
    float *y = call->out[0].tensor.data, *state = call->out[1].tensor.data;
    nn_sequence s = batch_first(call) ? (nn_sequence){inner,  data + row * inner * x_size,
                                                      x_size, y + row * inner * both,
                                                      both,   hidden,
                                                      hidden, state + row * both}
                                      : (nn_sequence){outer,          data + row * x_size,
                                                      inner * x_size, y + row * hidden,
                                                      inner * both,   inner * hidden,
                                                      inner * hidden, state + row * hidden};
    if (call->in[LENGTHS])
        s.length = (size_t)nn_get_int(call->in[LENGTHS], row);
    return s;
}

static ocr_status run_many(nn_call *calls, size_t count)
{
    const nn_gru *gru = calls->packed;
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        NN_TRY(make_outputs(&calls[i], gru));
        total += (size_t)calls[i].in[X]->dim[!batch_first(calls)];
    }
    nn_sequence *sequences = nn_temporary(calls, total, sizeof *sequences), *next = sequences;
    if (!sequences)
        return ocr_no_memory(calls->err);
    for (size_t i = 0; i < count; i++)
        for (int64_t row = 0; row < calls[i].in[X]->dim[!batch_first(calls)]; row++)
            *next++ = sequence_of(&calls[i], gru, (size_t)row);
    NN_TRY(nn_gru_run(calls, gru, sequences, total));
    for (size_t i = 0; i < count && calls->node->outputs < 2; i++)
        nn_arena_release(calls[i].out[1].block);
    return OCR_OK;
}

const nn_op nn_op_gru = {.name = "GRU",
                         .attributes =
                             "activations direction hidden_size layout linear_before_reset",
                         .required = 3,
                         .inputs = 6,
                         .outputs = 2,
                         .weights = 1 << W | 1 << R | 1 << B,
                         .check = check,
                         .pack = pack,
                         .run_many = run_many};
