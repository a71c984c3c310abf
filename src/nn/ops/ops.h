/* The operators. Each nn_op_<name> is defined in the file of its family. */
#ifndef OCR_NN_OPS_OPS_H
#define OCR_NN_OPS_OPS_H

#include "nn/op.h"

/* clang-format off */
#define NN_EACH_OP(X)                                                                              \
    X(abs) X(add) X(average_pool) X(batch_normalization) X(cast) X(ceil) X(clip) X(concat)         \
    X(constant) X(constant_of_shape) X(conv) X(conv_transpose) X(dequantize) X(div) X(equal)       \
    X(erf) X(exp) X(expand) X(flatten) X(floor) X(gather) X(gelu) X(gemm) X(global_average_pool)   \
    X(global_max_pool) X(grid_sample) X(gru) X(hard_sigmoid) X(hard_swish) X(identity)             \
    X(layer_normalization) X(leaky_relu) X(log) X(log_softmax) X(matmul) X(max) X(max_pool) X(min) \
    X(mul) X(neg) X(non_max_suppression) X(normalizer) X(pad) X(pow) X(quantize) X(range)          \
    X(reduce_max) X(reduce_mean) X(reduce_sum) X(relu) X(reshape) X(resize) X(shape) X(sigmoid)    \
    X(slice) X(softmax) X(split) X(sqrt) X(squeeze) X(sub) X(tanh) X(transpose) X(unsqueeze)       \
    X(where)
/* clang-format on */

#define NN_DECLARE_OP(name) extern const nn_op nn_op_##name;
NN_EACH_OP(NN_DECLARE_OP)

/* Applies node->fused.activation. The passes turn every activation that they know into this. */
extern const nn_op nn_op_activation;

/* The activation that a node is, if its parameters are constant. */
bool nn_activation_of(const nn_node *node, nn_activation *activation);

/* The scale and zero point of a QuantizeLinear or DequantizeLinear on uint8 with one of each. */
bool nn_quant_of(const nn_node *node, nn_quant *quant);

/* Fills a BatchNormalization's y = x * scale + shift from its four float parameter tensors. */
void nn_batch_norm_affine(const nn_node *node, const nn_tensor *const parameters[4], size_t channel,
                          float *scale, float *shift);

#endif
