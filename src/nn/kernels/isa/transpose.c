/* Plain loops. Where the strides are constant, the compiler uses this instruction set's shuffles.
 */
#include "nn/kernels/isa/isa.h"

enum { BLOCK_ROWS = 256, BLOCK_COLUMNS = 16 };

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

void KERNEL(transpose)(const void *in, size_t in_stride, void *out, size_t out_stride, size_t rows,
                       size_t columns, size_t size)
{
    if (size == 1)
        transpose(in, in_stride, out, out_stride, rows, columns, 1);
    else if (size == 8)
        transpose(in, in_stride, out, out_stride, rows, columns, 8);
    else
        transpose(in, in_stride, out, out_stride, rows, columns, 4);
}
