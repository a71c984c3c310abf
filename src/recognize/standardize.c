#include "recognize/standardize.h"

#include "base/util.h"

#include <math.h>
#include <stdlib.h>

enum { BLOCK = 8, REACH = 24 /* in blocks, to either side */ };
static const float LIMIT = 5;

/* Replaces each column's sums by the offset and gain that its neighbourhood asks for. */
static void find_levels(float *sums, float *squares, float *blocks, int width, int rows)
{
    int count = width / BLOCK;
    float *block_squares = blocks + count;
    for (int x = 0; x < width; x++) {
        blocks[x / BLOCK] += sums[x] / (float)(BLOCK * rows);
        block_squares[x / BLOCK] += squares[x] / (float)(BLOCK * rows);
    }
    float variance = 0;
    for (int b = 0; b < count; b++)
        variance += (block_squares[b] - blocks[b] * blocks[b]) / (float)count;
    for (int b = 0; b < count; b++) {
        float total = 0, mean = 0, square = 0;
        for (int i = OCR_MAX(b - REACH + 1, 0); i < OCR_MIN(b + REACH, count); i++) {
            float weight = (float)(REACH - abs(i - b));
            total += weight, mean += weight * blocks[i], square += weight * block_squares[i];
        }
        mean /= total;
        /* A blank stretch must not have its noise raised to the strength of ink. */
        float deviation = sqrtf(fmaxf(square / total - mean * mean, fabsf(variance) / 8));
        for (int x = b * BLOCK; x < (b + 1) * BLOCK; x++)
            sums[x] = mean, squares[x] = 1 / (deviation + 1);
    }
}

OCR_WIDE bool recognize_standardize(float *crop, int width, int rows, int stride)
{
    float *restrict sums = calloc(3 * (size_t)width, sizeof *sums);
    if (!sums)
        return false;
    float *squares = sums + width, *row = crop;
    for (int y = 0; y < rows; y++, row += stride)
        for (int x = 0; x < width; x++)
            sums[x] += row[x], squares[x] += row[x] * row[x];
    find_levels(sums, squares, squares + width, width, rows);
    row = crop;
    for (int y = 0; y < rows; y++, row += stride) {
        for (int x = 0; x < width; x++) {
            float value = (row[x] - sums[x]) * squares[x];
            value = value > -LIMIT ? value : -LIMIT;
            row[x] = value < LIMIT ? value : LIMIT;
        }
    }
    free(sums);
    return true;
}
