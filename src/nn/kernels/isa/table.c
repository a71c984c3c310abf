#include "nn/kernels/isa/isa.h"

#define QUOTE(word) #word
#define NAME(isa) QUOTE(isa)

const nn_kernels OWN_KERNEL(table) = {
    .name = NAME(ISA),
    .lanes = LANES,
    .float_vectors = FLOAT_VECTORS,
    .byte_vectors = BYTE_VECTORS,
    .byte_offset = BYTE_OFFSET,
#ifdef USE_DOT
    .has_byte_dot = true,
#endif
    .multiply_floats = KERNEL(multiply_floats),
    .multiply_bytes = OWN_KERNEL(multiply_bytes),
#ifdef HAS_QUICK_WORDS
    .multiply_words = OWN_KERNEL(multiply_words),
#endif
#ifdef HAS_PAIRS
    .find_centres = OWN_KERNEL(find_centres),
#endif
    .depthwise = KERNEL(depthwise),
    .max_pool = KERNEL(max_pool),
    .winograd_in = KERNEL(winograd_in),
    .winograd_out = KERNEL(winograd_out),
#ifdef WORD_ROWS
    .winograd_words = OWN_KERNEL(winograd_words),
    .winograd_bytes = OWN_KERNEL(winograd_bytes),
#endif
    .gru_gates = KERNEL(gru_gates),
    .activate = KERNEL(activate),
    .arithmetic = KERNEL(arithmetic),
    .softmax = KERNEL(softmax),
    .sum = KERNEL(sum),
    .quantize = KERNEL(quantize),
    .dequantize = KERNEL(dequantize),
    .add_bytes = KERNEL(add_bytes),
    .transpose = KERNEL(transpose),
    .regroup = KERNEL(regroup),
    .sample = KERNEL(sample),
    .sample_columns = KERNEL(sample_columns),
};
