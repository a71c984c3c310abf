/* The GRU operator's recurrence, apart from ONNX's tensors and attributes. */
#ifndef OCR_NN_OPS_GRU_H
#define OCR_NN_OPS_GRU_H

#include "nn/ops/matrix.h"

typedef struct {
    bool backward;
    nn_matrix input;     /* W, for all three gates */
    nn_matrix recurrent; /* R: for all three with linear_before_reset, otherwise for z and r */
    nn_matrix candidate; /* the rest of R, without linear_before_reset */
} nn_gru_direction;

typedef struct {
    size_t features, hidden, directions;
    bool reset_first; /* linear_before_reset is 0 */
    nn_gru_direction direction[2];
} nn_gru;

/* One row of a batch. The pointers are those of the first step and direction. */
typedef struct {
    size_t length;
    const char *x;
    size_t x_step; /* in bytes */
    float *y;
    size_t y_step; /* this and the next in floats */
    size_t y_direction, state_direction;
    float *state; /* holds the initial state, and receives the last */
} nn_sequence;

/* Sorts the sequences. */
ocr_status nn_gru_run(nn_call *call, const nn_gru *gru, nn_sequence *sequences, size_t count);

#endif
