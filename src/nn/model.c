#include "nn/onnx.h"
#include "nn/passes/passes.h"

#include <stdlib.h>
#include <string.h>

static void number_slots(nn_model *model)
{
    for (size_t i = 0; i < model->inputs; i++)
        model->input[i].value->slot = model->slots++;
    for (nn_node *node = model->first; node; node = node->next)
        for (int i = 0; i < node->outputs; i++)
            if (node->out[i])
                node->out[i]->slot = model->slots++;
}

/* The graph must start with QuantizeLinear and Transpose, and need nothing else of the input. */
static void find_pixels(nn_model *model)
{
    static const nn_order channels_last = {4, {0, 2, 3, 1}};
    const nn_node *quantize = model->inputs == 1 ? nn_sole_user(model->input->value) : NULL;
    if (!quantize || quantize != model->first || quantize->op != &nn_op_quantize ||
        !nn_quant_of(quantize, &model->pixel_quant) || model->input->declared.type != NN_F32)
        return;
    const nn_node *turn = nn_sole_user(quantize->out[0]);
    if (turn && turn == quantize->next && turn->op == &nn_op_transpose &&
        memcmp(&turn->order, &channels_last, sizeof channels_last) == 0)
        model->pixels = turn;
}

static ocr_status compile(nn_model *model, ocr_error *err)
{
    NN_TRY(nn_fold_constants(model, NN_KEEP_INT8_WEIGHTS, err));
    nn_use_integers(model);
    NN_TRY(nn_fold_constants(model, NN_FOLD_ALL, err));
    nn_find_activations(model);
    nn_fuse(model);
    NN_TRY(nn_choose_layout(model, err));
    if (model->out_of_memory)
        return ocr_no_memory(err);
    NN_TRY(nn_pack_weights(model, err));
    number_slots(model);
    find_pixels(model);
    return OCR_OK;
}

enum { MIN_DENSE_FILE = 512 << 10 }; /* packed, a smaller one fills less than half a huge page */

ocr_status nn_model_open(nn_model **out, const void *bytes, size_t size, const nn_kernels *kernels,
                         nn_precision precision, ocr_error *err)
{
    *out = NULL;
    nn_model *model = calloc(1, sizeof *model);
    if (!model)
        return ocr_no_memory(err);
    model->kernels = kernels ? kernels : nn_kernels_select(NULL);
    model->precision = precision;
    model->memory.sparse = size < MIN_DENSE_FILE;
    ocr_status status = nn_read_model(model, bytes, size, err);
    if (status == OCR_OK)
        status = compile(model, err);
    if (status == OCR_OK)
        *out = model;
    else
        nn_model_close(model);
    return status;
}

void nn_model_close(nn_model *model)
{
    if (!model)
        return;
    for (nn_value *value = model->values; value; value = value->next)
        free(value->owned);
    nn_arena_free(&model->memory);
    free(model);
}

size_t nn_model_input_count(const nn_model *model)
{
    return model->inputs;
}

size_t nn_model_output_count(const nn_model *model)
{
    return model->outputs;
}

static nn_tensor declared(const nn_port *port)
{
    nn_tensor tensor = port->declared;
    tensor.rank = OCR_MAX(tensor.rank, 0);
    return tensor;
}

nn_tensor nn_model_input(const nn_model *model, size_t index)
{
    return declared(&model->input[index]);
}

nn_tensor nn_model_output(const nn_model *model, size_t index)
{
    return declared(&model->output[index]);
}

bool nn_model_takes_pixels(const nn_model *model, float *scale, int *zero)
{
    *scale = model->pixel_quant.scale;
    *zero = model->pixel_quant.zero;
    return model->pixels != NULL;
}

void nn_model_round_pixels(const nn_model *model, const float *in, uint8_t *out, size_t count)
{
    model->kernels->quantize(in, out, count, model->pixel_quant);
}

const char *nn_model_metadata(const nn_model *model, const char *key, size_t *length)
{
    for (size_t i = 0; i < model->properties; i++) {
        const nn_property *property = &model->property[i];
        if (property->key_length == strlen(key) && !memcmp(property->key, key, strlen(key))) {
            *length = property->length;
            return property->text;
        }
    }
    return NULL;
}
