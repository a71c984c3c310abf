#include "timing.h"

#include "nn/session.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

double cpu_milliseconds(void)
{
    struct timespec t;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &t);
    return 1e3 * (double)t.tv_sec + 1e-6 * (double)t.tv_nsec;
}

static int rising(const void *left, const void *right)
{
    return OCR_ORDER(*(const double *)left, *(const double *)right);
}

ocr_status median_time(const workload *work, size_t runs, double *milliseconds, ocr_error *err)
{
    double *times = calloc(runs, sizeof *times);
    if (!times)
        return ocr_no_memory(err);
    ocr_status status = OCR_OK;
    for (size_t i = 0; i < runs && status == OCR_OK; i++) {
        double start = cpu_milliseconds();
        status = nn_run_many(work->session, NULL, work->lines, work->inputs, work->outputs, err);
        times[i] = cpu_milliseconds() - start;
    }
    qsort(times, runs, sizeof *times, rising);
    *milliseconds = (times[(runs - 1) / 2] + times[runs / 2]) / 2;
    free(times);
    return status;
}

enum { MAX_STEPS = 4096 };

typedef struct {
    const nn_node *node;
    nn_tensor out;
    double least;
} step;

typedef struct {
    step *steps;
    size_t count;
    double start;
} profile;

static void record(void *context, const nn_call *call, bool done)
{
    profile *p = context;
    double now = cpu_milliseconds();
    if (!done) {
        p->start = now;
        return;
    }
    size_t i = 0;
    while (i < p->count && p->steps[i].node != call->node)
        i++;
    if (i == MAX_STEPS)
        return;
    if (i == p->count)
        p->steps[p->count++] = (step){call->node, call->out[0].tensor, INFINITY};
    p->steps[i].least = fmin(p->steps[i].least, now - p->start);
}

ocr_status print_profile(const workload *work, size_t runs, ocr_error *err)
{
    profile p = {.steps = calloc(MAX_STEPS, sizeof(step))};
    if (!p.steps)
        return ocr_no_memory(err);
    double median;
    nn_session_observe(work->session, record, &p);
    ocr_status status = median_time(work, runs, &median, err);
    nn_session_observe(work->session, NULL, NULL);
    for (const step *s = p.steps; s < p.steps + p.count; s++) {
        printf("%9.3f ms  %-18s %-5s", s->least, s->node->op->name,
               s->out.type == NN_U8 ? "uint8" : "");
        for (int i = 0; i < s->out.rank; i++)
            printf("%c%" PRId64, i ? 'x' : ' ', s->out.dim[i]);
        printf("  %s\n", s->node->name);
    }
    free(p.steps);
    return status;
}
