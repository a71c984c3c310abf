/* Moving through tensors by strides: broadcasting, slicing and transposing. */
#ifndef OCR_NN_OPS_WALK_H
#define OCR_NN_OPS_WALK_H

#include "nn/op.h"

enum { NN_OPERANDS = 3 };

/* Visits a dense output row by row, and keeps the matching place in each operand. */
typedef struct {
    int rank; /* the last axis is the row */
    int64_t dim[NN_MAX_RANK], index[NN_MAX_RANK];
    int64_t stride[NN_OPERANDS][NN_MAX_RANK], at[NN_OPERANDS]; /* in elements */
} nn_walk;

/* A walk over this shape, with all strides 0. */
nn_walk nn_walk_over(const nn_tensor *shape);
/* Gives an operand the strides that broadcast it. */
void nn_walk_broadcast(nn_walk *walk, int operand, const nn_tensor *tensor);
/* Merges axes to make rows long, and leaves at least one. Returns the number of rows. */
size_t nn_walk_start(nn_walk *walk);
void nn_walk_next(nn_walk *walk);

/* Widens `shape` so that `other` broadcasts to it. False if it cannot. */
bool nn_broadcast_shape(nn_tensor *shape, const nn_tensor *other);

/* Fills `out` from operand 0 of a walk that has not been started. */
void nn_copy_walk(const nn_kernels *kernels, nn_walk walk, const void *in, const nn_tensor *out);
void nn_copy_broadcast(const nn_kernels *kernels, const nn_tensor *in, const nn_tensor *out);
/* Sets out's shape: its axis i is in's axis order->axis[i]. Returns the walk that fills it. */
nn_walk nn_walk_permuted(const nn_tensor *in, const nn_order *order, nn_tensor *out);

/* out[..., i, ...] = in[..., index[i], ...] along one axis, or *filler where index[i] is -1. */
void nn_take(const nn_tensor *in, int axis, const int64_t *index, size_t count, const void *filler,
             void *out);

/* Makes `next`, which is `current` with one axis resized: as output 0 if it is the last step, and
 * otherwise in temporary memory. */
ocr_status nn_next_stage(nn_call *call, const nn_tensor *current, int axis, int64_t size, bool last,
                         nn_tensor *next);

#endif
