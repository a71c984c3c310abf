/* One of a model's networks, shared by threads. It is opened when it is first needed. */
#ifndef OCR_MODEL_NETWORK_H
#define OCR_MODEL_NETWORK_H

#include "model/model.h"

#include <pthread.h>

/* What one thread needs for a run. Its memory is kept for the next. */
typedef struct model_lease {
    nn_session *session;
    float *input;
    size_t capacity; /* of `input`, in floats */
    struct model_lease *next;
} model_lease;

/* What all networks of a reader share. A thread runs one at a time, so they take turns in the same
 * memory, which is then as large as the largest needs and is faulted in once. */
typedef struct {
    const nn_kernels *kernels;
    pthread_mutex_t lock; /* guards the rest */
    model_lease *idle;
} model_runtime;

void model_runtime_clear(model_runtime *runtime);

typedef struct {
    model_file file;
    model_runtime *runtime;
    pthread_mutex_t lock; /* guards the rest */
    nn_model *model;
} model_network;

model_network model_network_of(model_file file, model_runtime *runtime);
ocr_status model_network_open(model_network *network, ocr_error *err);
void model_network_close(model_network *network);

/* A lease with room for `floats` of input. */
ocr_status model_network_take(model_network *network, size_t floats, model_lease **out,
                              ocr_error *err);
void model_network_give(model_network *network, model_lease *lease); /* accepts NULL */

/* Runs `count` inputs, and gives the first output for each. They live until the lease's next run.
 */
ocr_status model_network_run(const model_network *network, model_lease *lease, ocr_pool *pool,
                             size_t count, const nn_tensor *inputs, nn_tensor *outputs,
                             ocr_error *err);

/* A recogniser's networks. Those that its model lacks have no file. */
typedef struct {
    model_network quick, careful, latin, swift;
} model_recognizer_networks;

/* Opens the first, and checks it against the description. Close them also after a failure. */
ocr_status model_recognizer_open(model_recognizer_networks *networks, model_recognizer *described,
                                 model_runtime *runtime, ocr_error *err);
void model_recognizer_close(model_recognizer_networks *networks);

#endif
