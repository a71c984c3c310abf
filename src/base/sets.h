/* Disjoint sets over an array in which each item starts as its own parent. A set's root is its
 * lowest item, so no parent lies after its child. */
#ifndef OCR_BASE_SETS_H
#define OCR_BASE_SETS_H

#include <stddef.h>

static inline size_t ocr_sets_root(size_t *parent, size_t item)
{
    while (parent[item] != item)
        item = parent[item] = parent[parent[item]];
    return item;
}

static inline void ocr_sets_join(size_t *parent, size_t a, size_t b)
{
    a = ocr_sets_root(parent, a);
    b = ocr_sets_root(parent, b);
    if (a < b)
        parent[b] = a;
    else
        parent[a] = b;
}

/* Replaces each parent by the number of its set, counted from 0 in the order of the roots, and
 * returns how many sets there are. */
static inline size_t ocr_sets_number(size_t *parent, size_t count)
{
    size_t sets = 0;
    for (size_t i = 0; i < count; i++)
        parent[i] = parent[i] == i ? sets++ : parent[parent[i]];
    return sets;
}

#endif
