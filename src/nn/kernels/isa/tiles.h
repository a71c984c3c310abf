/* The loops around a register tile, shared by the multiply kernels. The including file defines
 * ROWS, VECTORS and tile(), which is expanded for each size so that its sums stay in registers. */
#ifndef OCR_NN_KERNELS_ISA_TILES_H
#define OCR_NN_KERNELS_ISA_TILES_H

#include "nn/kernels/isa/isa.h"

/* Rows that pass over one panel before the next, so that both stay in cache. */
enum { BLOCK_ROWS = 120 };

typedef void (*tile_function)(const nn_product *product, size_t row, size_t end, size_t column);

#define DEFINE_TILE(rows, vectors)                                                                 \
    static void tile_##rows##x##vectors(const nn_product *p, size_t row, size_t end,               \
                                        size_t column)                                             \
    {                                                                                              \
        if ((rows) <= ROWS && (vectors) <= VECTORS)                                                \
            for (; row < end; row += (rows))                                                       \
                tile(p, row, column, OCR_MIN(rows, ROWS), OCR_MIN(vectors, VECTORS));              \
    }
#define NAME_TILE(rows, vectors) tile_##rows##x##vectors,
#define EACH_WIDTH(apply, rows) apply(rows, 1) apply(rows, 2) apply(rows, 3) apply(rows, 4)
#define EACH_TILE(apply)                                                                           \
    EACH_WIDTH(apply, 1)                                                                           \
    EACH_WIDTH(apply, 2)                                                                           \
    EACH_WIDTH(apply, 3) EACH_WIDTH(apply, 4) EACH_WIDTH(apply, 5) EACH_WIDTH(apply, 6)

/* `tiles` is EACH_TILE(NAME_TILE). */
static inline void run_tiles(const nn_product *p, const tile_function *tiles, size_t tile_rows)
{
    const nn_matrix *b = p->b;
    for (size_t first = 0; first < p->rows; first += BLOCK_ROWS) {
        size_t rows = OCR_MIN(p->rows - first, BLOCK_ROWS), rest = rows % tile_rows;
        /* A last tile of one or two rows would wait on its own sums: share out two tiles evenly. */
        if (rest && rest < 3 && rows > tile_rows)
            rest += tile_rows;
        size_t end = first + rows, whole = end - rest;
        size_t half = whole + (rest > tile_rows ? rest / 2 : 0);
        for (size_t column = 0; column < b->columns; column += b->panel) {
            size_t columns = OCR_MIN(b->columns - column, b->panel);
            const tile_function *sized = tiles + nn_ceil_div(columns, LANES) - 1;
            if (whole > first)
                sized[4 * (tile_rows - 1)](p, first, whole, column);
            if (half > whole)
                sized[4 * (half - whole - 1)](p, whole, half, column);
            if (end > half)
                sized[4 * (end - half - 1)](p, half, end, column);
            if (p->activation)
                finish_activation(p->activation, (float *)p->out + first * p->out_stride + column,
                                  rows, columns, p->out_stride);
        }
    }
}

#endif
