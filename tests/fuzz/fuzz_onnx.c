/* Opens any bytes as an ONNX model, and runs what opens on inputs of the declared shapes. */
#include "nn/tensor.h"

#include <stdlib.h>

enum { MAX_PORTS = 8, MAX_VALUES = 1 << 14, FREE_DIMENSION = 5 };

static bool make_input(const nn_model *model, size_t index, nn_tensor *input)
{
    *input = nn_model_input(model, index);
    for (int i = 0; i < input->rank; i++)
        if (input->dim[i] < 0)
            input->dim[i] = FREE_DIMENSION;
    if (!nn_shape_valid(input) || nn_count(input) > MAX_VALUES)
        return false;
    input->data = malloc(nn_bytes(input));
    for (size_t i = 0; input->data && i < nn_count(input); i++)
        nn_set_real(input, i, (double)((i + index) % 5) * 1.25 - 1);
    return input->data != NULL;
}

static void run(const nn_model *model)
{
    nn_tensor inputs[MAX_PORTS] = {{0}}, outputs[MAX_PORTS];
    size_t count = nn_model_input_count(model);
    bool ready = count <= MAX_PORTS && nn_model_output_count(model) <= MAX_PORTS;
    for (size_t i = 0; ready && i < count; i++)
        ready = make_input(model, i, &inputs[i]);
    nn_session *session = nn_session_new(model);
    ocr_error err;
    if (ready && session && nn_run(session, NULL, inputs, outputs, &err) == OCR_OK)
        for (size_t i = 0; i < nn_model_output_count(model); i++) {
            if (!nn_shape_valid(&outputs[i]))
                abort();
            if (nn_count(&outputs[i]))
                nn_get_real(&outputs[i], nn_count(&outputs[i]) - 1);
        }
    nn_session_free(session);
    for (size_t i = 0; i < MAX_PORTS; i++)
        free(inputs[i].data);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const nn_kernels *tables[] = {nn_kernels_select("portable"), nn_kernels_select(NULL)};
    nn_model *model;
    ocr_error err;
    if (nn_model_open(&model, data, size, tables[size % 2], NN_ROUNDED, &err) == OCR_OK)
        run(model);
    nn_model_close(model);
    return 0;
}
