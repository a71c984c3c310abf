/* The rewrites of a graph at load, in their order. Each leaves the graph tidy. Those that return
 * nothing leave a step out if memory is short, which the model records. */
#ifndef OCR_NN_PASSES_PASSES_H
#define OCR_NN_PASSES_PASSES_H

#include "nn/ops/ops.h"

/* Computes the nodes whose inputs are constant, and bypasses Identity. */
typedef enum { NN_KEEP_INT8_WEIGHTS, NN_FOLD_ALL } nn_folding;
ocr_status nn_fold_constants(nn_model *model, nn_folding folding, ocr_error *err);

/* Makes operators read the bytes behind a DequantizeLinear. */
void nn_use_integers(nn_model *model);

/* Turns activations, also those spelled as several operators, into nn_op_activation. */
void nn_find_activations(nn_model *model);

/* Moves what follows a convolution or product into it. */
void nn_fuse(nn_model *model);

/* Puts the channels last for convolutions and pools, with as few transposes as possible. */
ocr_status nn_choose_layout(nn_model *model, ocr_error *err);

/* Packs the weights that are constant, and frees their originals. */
ocr_status nn_pack_weights(nn_model *model, ocr_error *err);

#endif
