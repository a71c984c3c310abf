/* Shapes and elements of tensors. */
#ifndef OCR_NN_TENSOR_H
#define OCR_NN_TENSOR_H

#include "base/util.h"
#include "nn/nn.h"

/* The most elements in one tensor. Fuzzing lowers it, to look for faults and not for slow graphs.
 */
#ifndef NN_MAX_ELEMENTS
#define NN_MAX_ELEMENTS ((int64_t)1 << 29)
#endif

#define NN_TRY(call)                                                                               \
    do {                                                                                           \
        ocr_status tried = (call);                                                                 \
        if (tried != OCR_OK)                                                                       \
            return tried;                                                                          \
    } while (0)

/* Bytes in an element; 0 for a type that the engine lacks. */
size_t nn_type_size(int64_t type);
bool nn_is_real(nn_type type);

/* No negative dimension, and the others than 0 multiply to at most NN_MAX_ELEMENTS. So any loop
 * over a valid shape is short, even that of an empty tensor. */
bool nn_shape_valid(const nn_tensor *tensor);
bool nn_same_shape(const nn_tensor *a, const nn_tensor *b);

/* The product of the dimensions from `first` up to, but without, `last`. */
size_t nn_span(const nn_tensor *tensor, int first, int last);
size_t nn_count(const nn_tensor *tensor);
size_t nn_bytes(const nn_tensor *tensor);

/* One element of any type. Reals are cut towards zero and saturate; integers wrap. */
double nn_get_real(const nn_tensor *tensor, size_t index);
int64_t nn_get_int(const nn_tensor *tensor, size_t index);
void nn_set_real(const nn_tensor *tensor, size_t index, double value);
void nn_set_int(const nn_tensor *tensor, size_t index, int64_t value);

static inline size_t nn_ceil_div(size_t value, size_t step)
{
    return (value + step - 1) / step;
}

static inline size_t nn_round_up(size_t value, size_t step)
{
    return nn_ceil_div(value, step) * step;
}

#endif
