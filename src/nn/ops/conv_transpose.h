/* What the two ways to compute a ConvTranspose share. */
#ifndef OCR_NN_OPS_CONV_TRANSPOSE_H
#define OCR_NN_OPS_CONV_TRANSPOSE_H

#include "nn/ops/matrix.h"
#include "nn/ops/window.h"

typedef struct {
    nn_tensor shape; /* of the weights */
    size_t groups, features;
    bool tiled;
    /* [kernel row][group], with the columns [kernel column][feature]. Tiled and planar, there is
     * one matrix with the columns [kernel row][feature][kernel column]. */
    nn_matrix *matrix;
    float *bias; /* tiled, it is in the matrices too */
} nn_conv_transpose_filter;

typedef struct {
    const nn_kernels *kernels;
    const nn_fused *fused;
    const nn_conv_transpose_filter *filter;
    nn_window window;
    const char *in;
    float *out;
    size_t in_row, product_row, out_row; /* in floats */
} nn_conv_transpose;

/* A row of the input as floats, in `scratch` if it has to be converted. */
const float *nn_conv_transpose_input(const nn_conv_transpose *p, size_t row, float *scratch);

/* Whether the kernel's copies cover an image's output once, so that nothing has to be added up. */
bool nn_taps_tile(const nn_node *node, const nn_tensor *weights);
ocr_status nn_tiled_pack(nn_call *call, nn_conv_transpose_filter *filter);
ocr_status nn_tiled_run(nn_call *call, const nn_conv_transpose *p);

#endif
