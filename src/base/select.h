/* Picking some of many values. */
#ifndef OCR_BASE_SELECT_H
#define OCR_BASE_SELECT_H

#include <stddef.h>
#include <stdint.h>

enum { OCR_MASK_BITS = 32 };

static inline uint32_t ocr_mask_of(const float *values, uint32_t count, float threshold)
{
    uint32_t bits = 0;
    for (uint32_t i = 0; i < count; i++)
        bits |= (uint32_t)(values[i] > threshold) << i;
    return bits;
}

/* A bit for each of the first values that is above the threshold. A full mask has a constant
 * length, so that the compiler vectorises it. */
static inline uint32_t ocr_mask_above(const float *values, size_t count, float threshold)
{
    return count >= OCR_MASK_BITS ? ocr_mask_of(values, OCR_MASK_BITS, threshold)
                                  : ocr_mask_of(values, (uint32_t)count, threshold);
}

typedef struct {
    size_t index;
    float key;
} ocr_ranked;

/* Enters an item among the `count` best so far, which are kept with the highest key first.
 * Returns their new count, at most `room`. */
static inline size_t ocr_keep_best(ocr_ranked *best, size_t count, size_t room, ocr_ranked item)
{
    size_t at = count;
    for (; at > 0 && best[at - 1].key < item.key; at--)
        if (at < room)
            best[at] = best[at - 1];
    if (at < room)
        best[at] = item;
    return count + (count < room);
}

#endif
