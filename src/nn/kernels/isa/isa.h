/* The files in this folder are built once for each instruction set, which mk/nn.mk names in ISA.
 * A set that only adds integer dot products takes all other kernels from BASE_ISA. */
#ifndef OCR_NN_KERNELS_ISA_ISA_H
#define OCR_NN_KERNELS_ISA_ISA_H

#include "nn/kernels/isa/vec.h"
#include "nn/kernels/kernels.h"
#include "nn/tensor.h"

#ifndef ISA
#define ISA portable
#endif
#ifndef BASE_ISA
#define BASE_ISA ISA
#endif
#define PASTE(name, isa) nn_##name##_##isa
#define SUFFIXED(name, isa) PASTE(name, isa)
#define KERNEL(name) SUFFIXED(name, BASE_ISA)
#define OWN_KERNEL(name) SUFFIXED(name, ISA)

void KERNEL(multiply_floats)(const nn_product *product);
void OWN_KERNEL(multiply_bytes)(const nn_product *product);
void OWN_KERNEL(multiply_words)(const nn_product *product);
void OWN_KERNEL(find_centres)(const nn_matrix *b);
void KERNEL(depthwise)(const nn_depthwise *row);
void KERNEL(max_pool)(const nn_depthwise *row);
void KERNEL(winograd_in)(const nn_tile *tile);
void KERNEL(winograd_out)(const nn_tile *tile);
void OWN_KERNEL(winograd_words)(const nn_matrix *b, int16_t *words);
void OWN_KERNEL(winograd_bytes)(const nn_byte_block *block);
void KERNEL(gru_gates)(const nn_gates *gates);
void KERNEL(activate)(const nn_activation *activation, const float *in, float *out, size_t count);
void KERNEL(arithmetic)(nn_arithmetic kind, const float *a, size_t a_step, const float *b,
                        size_t b_step, float *out, size_t count);
void KERNEL(softmax)(const float *in, float *out, size_t count, bool logarithm);
float KERNEL(sum)(const float *in, size_t count);
void KERNEL(quantize)(const float *in, uint8_t *out, size_t count, nn_quant quant);
void KERNEL(dequantize)(const uint8_t *in, float *out, size_t count, nn_quant quant);
void KERNEL(add_bytes)(const uint8_t *a, const uint8_t *b, uint8_t *out, size_t count,
                       const nn_quant quant[3]);
void KERNEL(transpose)(const void *in, size_t in_stride, void *out, size_t out_stride, size_t rows,
                       size_t columns, size_t size);
void KERNEL(regroup)(const void *in, size_t taps, size_t channels, void *out, size_t out_stride);
void KERNEL(sample)(const float *plane, int width, int height, const float *grid, size_t count,
                    float *out);
void KERNEL(sample_columns)(const float *plane, int width, int height, const nn_columns *grid,
                            float *out, size_t stride);

/* The limits that a kernel applies in its registers; any other activation takes a second pass. */
static inline void clamp_limits(const nn_activation *activation, vec *low, vec *high)
{
    bool clamps = activation && activation->curve == NN_CLAMP && nn_is_plain(activation);
    *low = vec_set(clamps ? activation->alpha : -__builtin_inff());
    *high = vec_set(clamps ? activation->beta : __builtin_inff());
}

static inline void finish_activation(const nn_activation *activation, float *out, size_t rows,
                                     size_t columns, size_t stride)
{
    if (!activation || nn_is_clamp(activation))
        return;
    if (columns == stride) {
        columns *= rows;
        rows = 1;
    }
    for (size_t row = 0; row < rows; row++)
        KERNEL(activate)(activation, out + row * stride, out + row * stride, columns);
}

#endif
