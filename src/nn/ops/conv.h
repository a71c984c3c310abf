/* What the ways to compute a Conv share. */
#ifndef OCR_NN_OPS_CONV_H
#define OCR_NN_OPS_CONV_H

#include "nn/ops/matrix.h"
#include "nn/ops/window.h"

typedef enum { NN_CONV_DIRECT, NN_CONV_DEPTHWISE, NN_CONV_WINOGRAD } nn_conv_method;

typedef struct nn_words nn_words;

typedef struct {
    nn_conv_method method;
    nn_tensor shape; /* of the weights */
    size_t groups;
    nn_matrix *matrix; /* for each group, or for each of Winograd's 36 planes */
    float *weights;    /* depthwise */
    float *bias;       /* depthwise and Winograd */
    nn_words *words;   /* where Winograd can stand in for the direct method on int8 */
} nn_filter;

typedef struct {
    const nn_kernels *kernels;
    const nn_fused *fused;
    const nn_filter *filter;
    nn_window window;
    size_t features; /* output channels */
    const void *in, *residual;
    void *out;
} nn_convolution;

/* The fused max-pool on a band of the result that is as high as the pool. Strides are in floats. */
void nn_conv_pool(const nn_convolution *conv, const float *band, size_t row_stride, size_t width,
                  float *out);

ocr_status nn_conv_direct(nn_call *call, const nn_convolution *conv); /* also depthwise */

ocr_status nn_winograd_pack(nn_call *call, const nn_weights *weights, nn_filter *filter);
ocr_status nn_conv_winograd(nn_call *call, const nn_convolution *conv);

/* Sets filter->words, if the kernels suit this filter. */
ocr_status nn_words_prepare(nn_call *call, nn_filter *filter);
bool nn_words_ready(const nn_convolution *conv);
ocr_status nn_conv_winograd_bytes(nn_call *call, const nn_convolution *conv);

#endif
