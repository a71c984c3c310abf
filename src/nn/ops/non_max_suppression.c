/* NonMaxSuppression on upright boxes. */
#include "nn/ops/ops.h"

#include <math.h>
#include <string.h>

enum { BOXES, SCORES, LIMIT, OVERLAP, MIN_SCORE };

typedef struct {
    float low[2], high[2];
    size_t index;
} box;

/* The boxes of one batch and class that pass the score threshold. */
typedef struct {
    box *boxes;
    float *scores;
    size_t *kept;
    size_t count;
} candidates;

static ocr_status check(nn_node *node, ocr_error *err)
{
    int64_t form = nn_attr_int(node, "center_point_box", 0);
    return form == 0 || form == 1 ? OCR_OK
                                  : nn_refuse(node, err, "center_point_box must be 0 or 1");
}

static box box_of(const float v[4], bool centred, size_t index)
{
    box b = {.index = index};
    for (int i = 0; i < 2; i++) {
        b.low[i] = centred ? v[i] - v[i + 2] / 2 : fminf(v[i], v[i + 2]);
        b.high[i] = centred ? v[i] + v[i + 2] / 2 : fmaxf(v[i], v[i + 2]);
    }
    return b;
}

static float intersection_over_union(const void *context, size_t kept, size_t candidate)
{
    const box *a = (const box *)context + kept, *b = (const box *)context + candidate;
    float shared = 1, a_area = 1, b_area = 1;
    for (int i = 0; i < 2; i++) {
        shared *= fmaxf(fminf(a->high[i], b->high[i]) - fmaxf(a->low[i], b->low[i]), 0);
        a_area *= a->high[i] - a->low[i];
        b_area *= b->high[i] - b->low[i];
    }
    return shared > 0 ? shared / (a_area + b_area - shared) : 0;
}

static double optional(const nn_call *call, int input, double fallback)
{
    return call->in[input] && nn_count(call->in[input]) ? nn_get_real(call->in[input], 0)
                                                        : fallback;
}

static void find_candidates(const nn_call *call, size_t batch, size_t list, candidates *c)
{
    size_t count = (size_t)call->in[BOXES]->dim[1];
    const float *boxes = (const float *)call->in[BOXES]->data + batch * count * 4;
    const float *scores = (const float *)call->in[SCORES]->data + list * count;
    bool centred = nn_attr_int(call->node, "center_point_box", 0) != 0;
    double least = optional(call, MIN_SCORE, NAN); /* no score is at most NaN */
    c->count = 0;
    for (size_t i = 0; i < count; i++)
        if (!(scores[i] <= least)) {
            c->boxes[c->count] = box_of(boxes + 4 * i, centred, i);
            c->scores[c->count++] = scores[i];
        }
}

static ocr_status run(nn_call *call)
{
    const nn_tensor *boxes = call->in[BOXES], *scores = call->in[SCORES];
    NN_TRY(nn_expect_type(call, BOXES, NN_F32));
    NN_TRY(nn_expect_type(call, SCORES, NN_F32));
    if (boxes->rank != 3 || scores->rank != 3 || boxes->dim[2] != 4 ||
        boxes->dim[0] != scores->dim[0] || boxes->dim[1] != scores->dim[2])
        return nn_invalid(call, "the boxes and scores do not fit each other");
    size_t count = (size_t)boxes->dim[1], classes = (size_t)scores->dim[1];
    size_t limit = (size_t)fmin(fmax(optional(call, LIMIT, 0), 0), (double)count);
    size_t lists = limit ? nn_span(scores, 0, 2) : 0, found = 0;
    candidates c = {nn_temporary(call, count, sizeof(box)),
                    nn_temporary(call, count, sizeof(float)),
                    nn_temporary(call, limit, sizeof(size_t)), 0};
    int64_t *rows = nn_temporary(call, 3 * lists * limit, sizeof *rows);
    if (!c.boxes || !c.scores || !c.kept || !rows)
        return ocr_no_memory(call->err);
    for (size_t list = 0; list < lists; list++) {
        size_t kept;
        find_candidates(call, list / classes, list, &c);
        if (!nn_suppress(c.scores, c.count, intersection_over_union, c.boxes,
                         (float)optional(call, OVERLAP, 0), limit, c.kept, &kept))
            return ocr_no_memory(call->err);
        for (size_t i = 0; i < kept; i++, found++) {
            rows[3 * found] = (int64_t)(list / classes);
            rows[3 * found + 1] = (int64_t)(list % classes);
            rows[3 * found + 2] = (int64_t)c.boxes[c.kept[i]].index;
        }
    }
    nn_tensor out = {NN_I64, 2, {(int64_t)found, 3}, NULL};
    NN_TRY(nn_output(call, 0, &out));
    memcpy(out.data, rows, nn_bytes(&out));
    return OCR_OK;
}

const nn_op nn_op_non_max_suppression = {.name = "NonMaxSuppression",
                                         .attributes = "center_point_box",
                                         .required = 2,
                                         .inputs = 5,
                                         .check = check,
                                         .run = run};
