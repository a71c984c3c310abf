#include "nn/kernels/isa/isa.h"

enum { BLOCK_ROWS = 256, BLOCK_COLUMNS = 16 };

/* Where the strides are constant, the compiler uses this instruction set's shuffles. */
INLINE void block(const char *restrict in, size_t in_stride, char *restrict out, size_t out_stride,
                  size_t rows, size_t columns, size_t size)
{
    for (size_t column = 0; column < columns; column++)
        for (size_t row = 0; row < rows; row++)
            memcpy(out + (column * out_stride + row) * size, in + (row * in_stride + column) * size,
                   size);
}

INLINE void transpose(const char *in, size_t in_stride, char *out, size_t out_stride, size_t rows,
                      size_t columns, size_t size)
{
    if (rows == 3 && out_stride == 3) { /* colour planes to pixels */
        block(in, in_stride, out, 3, 3, columns, size);
        return;
    }
    for (size_t row = 0; row < rows; row += BLOCK_ROWS)
        for (size_t column = 0; column < columns; column += BLOCK_COLUMNS)
            block(in + (row * in_stride + column) * size, in_stride,
                  out + (column * out_stride + row) * size, out_stride,
                  OCR_MIN(rows - row, BLOCK_ROWS), OCR_MIN(columns - column, BLOCK_COLUMNS), size);
}

/* Each round of zips turns the bits of an element's index by one place. */
INLINE void square(const char *in, size_t in_stride, char *out, size_t out_stride)
{
    ivec now[LANES], next[LANES];
    UNROLL
    for (size_t i = 0; i < LANES; i++)
        now[i] = ivec_load(in + 4 * i * in_stride);
    UNROLL
    for (int round = 0; round < __builtin_ctz(LANES); round++) {
        UNROLL
        for (size_t i = 0; i < LANES / 2; i++)
            ivec_zip(now[i], now[i + LANES / 2], next + 2 * i);
        UNROLL
        for (size_t i = 0; i < LANES; i++)
            now[i] = next[i];
    }
    UNROLL
    for (size_t i = 0; i < LANES; i++)
        vec_store(out + 4 * i * out_stride, (vec)now[i]);
}

/* The last square of a row or column may overlap the one before it. */
static void squares(const char *in, size_t in_stride, char *out, size_t out_stride, size_t rows,
                    size_t columns)
{
    for (size_t first = 0; first < rows; first += BLOCK_ROWS)
        for (size_t x = 0; x < columns; x += LANES)
            for (size_t y = first; y < OCR_MIN(first + BLOCK_ROWS, rows); y += LANES) {
                size_t row = OCR_MIN(y, rows - LANES), column = OCR_MIN(x, columns - LANES);
                square(in + 4 * (row * in_stride + column), in_stride,
                       out + 4 * (column * out_stride + row), out_stride);
            }
}

void KERNEL(transpose)(const void *in, size_t in_stride, void *out, size_t out_stride, size_t rows,
                       size_t columns, size_t size)
{
    if (size == 1)
        transpose(in, in_stride, out, out_stride, rows, columns, 1);
    else if (size == 8)
        transpose(in, in_stride, out, out_stride, rows, columns, 8);
    else if (rows < LANES || columns < LANES)
        transpose(in, in_stride, out, out_stride, rows, columns, 4);
    else
        squares(in, in_stride, out, out_stride, rows, columns);
}
