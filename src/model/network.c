#include "model/network.h"

#include <stdlib.h>

model_network model_network_of(model_file file, model_runtime *runtime)
{
    return (model_network){.file = file, .runtime = runtime, .lock = PTHREAD_MUTEX_INITIALIZER};
}

ocr_status model_network_open(model_network *network, ocr_error *err)
{
    ocr_status status = OCR_OK;
    pthread_mutex_lock(&network->lock);
    if (!network->model)
        status = nn_model_open(&network->model, network->file.bytes, network->file.size,
                               network->runtime->kernels, NN_ROUNDED, err);
    pthread_mutex_unlock(&network->lock);
    return status;
}

static void free_lease(model_lease *lease)
{
    nn_session_free(lease->session);
    free(lease->input);
    free(lease);
}

void model_runtime_clear(model_runtime *runtime)
{
    for (model_lease *next; runtime->idle; runtime->idle = next) {
        next = runtime->idle->next;
        free_lease(runtime->idle);
    }
}

void model_network_close(model_network *network)
{
    nn_model_close(network->model);
    network->model = NULL;
}

ocr_status model_network_take(model_network *network, size_t floats, model_lease **out,
                              ocr_error *err)
{
    *out = NULL;
    ocr_status status = model_network_open(network, err);
    if (status)
        return status;
    model_runtime *runtime = network->runtime;
    pthread_mutex_lock(&runtime->lock);
    model_lease *lease = runtime->idle;
    if (lease)
        runtime->idle = lease->next;
    pthread_mutex_unlock(&runtime->lock);
    if (lease) {
        nn_session_switch(lease->session, network->model);
    } else {
        lease = calloc(1, sizeof *lease);
        if (!lease)
            return ocr_no_memory(err);
        lease->session = nn_session_new(network->model);
    }
    if (floats > lease->capacity) {
        free(lease->input);
        lease->capacity = 2 * floats; /* what is never touched costs nothing */
        lease->input = malloc(lease->capacity * sizeof *lease->input);
    }
    if (!lease->session || !lease->input) {
        free_lease(lease);
        return ocr_no_memory(err);
    }
    *out = lease;
    return OCR_OK;
}

void model_network_give(model_network *network, model_lease *lease)
{
    if (!lease)
        return;
    model_runtime *runtime = network->runtime;
    pthread_mutex_lock(&runtime->lock);
    lease->next = runtime->idle;
    runtime->idle = lease;
    pthread_mutex_unlock(&runtime->lock);
}

ocr_status model_network_run(const model_network *network, model_lease *lease, ocr_pool *pool,
                             size_t count, const nn_tensor *inputs, nn_tensor *outputs,
                             ocr_error *err)
{
    size_t each = nn_model_output_count(network->model);
    if (nn_model_input_count(network->model) != 1 || each == 0)
        return ocr_fail(err, OCR_ERR_UNSUPPORTED, "a network must have one input and an output");
    nn_tensor *all = calloc(count * each, sizeof *all);
    if (!all)
        return ocr_no_memory(err);
    ocr_status status = nn_run_many(lease->session, pool, count, inputs, all, err);
    for (size_t i = 0; i < count; i++)
        outputs[i] = all[i * each];
    free(all);
    return status;
}

ocr_status model_recognizer_open(model_recognizer_networks *networks, model_recognizer *described,
                                 model_runtime *runtime, ocr_error *err)
{
    *networks = (model_recognizer_networks){
        model_network_of(described->file, runtime), model_network_of(described->careful, runtime),
        model_network_of(described->latin, runtime), model_network_of(described->swift, runtime)};
    ocr_status status = model_network_open(&networks->quick, err);
    return status ? status : model_validate_recognizer(described, networks->quick.model, err);
}

void model_recognizer_close(model_recognizer_networks *networks)
{
    model_network_close(&networks->quick);
    model_network_close(&networks->careful);
    model_network_close(&networks->latin);
    model_network_close(&networks->swift);
}
