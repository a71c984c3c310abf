/* Picking some of many values. */
#ifndef OCR_BASE_SELECT_H
#define OCR_BASE_SELECT_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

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

/* The same for bytes that each have their own threshold. */
static inline uint32_t ocr_mask_bytes_above(const uint8_t *values, const uint8_t *thresholds,
                                            size_t count)
{
    /* A product with this gathers the lowest bits of eight bytes in its highest byte. */
    const uint64_t gather = 0x0102040810204080;
    uint8_t above[OCR_MASK_BITS] = {0};
    if (count >= OCR_MASK_BITS)
        for (size_t i = 0; i < OCR_MASK_BITS; i++)
            above[i] = values[i] > thresholds[i];
    else
        for (size_t i = 0; i < count; i++)
            above[i] = values[i] > thresholds[i];
    uint32_t bits = 0;
    for (size_t i = 0; i < OCR_MASK_BITS; i += 8) {
        uint64_t eight;
        memcpy(&eight, above + i, sizeof eight);
        bits |= (uint32_t)(eight * gather >> 56) << i;
    }
    return bits;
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
