/* Times runs of a model, in the CPU time of one thread. */
#ifndef OCR_TESTS_ONNX_CHECK_TIMING_H
#define OCR_TESTS_ONNX_CHECK_TIMING_H

#include "nn/nn.h"

double cpu_milliseconds(void);

typedef struct {
    nn_session *session;
    size_t lines; /* runs in each nn_run_many */
    const nn_tensor *inputs;
    nn_tensor *outputs;
} workload;

ocr_status median_time(const workload *work, size_t runs, double *milliseconds, ocr_error *err);

/* Prints each node's least time over the runs. */
ocr_status print_profile(const workload *work, size_t runs, ocr_error *err);

#endif
