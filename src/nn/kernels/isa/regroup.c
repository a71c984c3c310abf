/* The last step in packing int8 weights: from ONNX's [channel][tap] to [tap][channel]. */
#include "nn/kernels/isa/isa.h"

INLINE void regroup(const uint8_t *in, size_t taps, size_t quads, uint8_t *out, size_t out_stride)
{
    for (size_t quad = 0; quad < quads; quad++, in += taps * sizeof(ivec)) {
        UNROLL
        for (size_t tap = 0; tap < taps; tap++) {
            uvec result = {0};
            UNROLL
            for (size_t i = 0; i < 4; i++) {
                size_t at = i * taps + tap;
                uvec word = (uvec)ivec_load(in + at / 4 * sizeof(ivec));
                result |= word >> at % 4 * 8 << 8 * i & 0xffU << 8 * i;
            }
            memcpy(out + (tap * quads + quad) * out_stride, &result, sizeof result);
        }
    }
}

void KERNEL(regroup)(const void *in, size_t taps, size_t channels, void *out, size_t out_stride)
{
    if (taps == 9)
        regroup(in, 9, channels / 4, out, out_stride);
    else
        regroup(in, taps, channels / 4, out, out_stride);
}
