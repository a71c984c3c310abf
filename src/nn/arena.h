/* Memory in few large, huge-page chunks, because page faults would cost more than a small graph's
 * arithmetic. Blocks are handed out lowest first, so a run keeps reusing what is in cache. */
#ifndef OCR_NN_ARENA_H
#define OCR_NN_ARENA_H

#include <stdbool.h>
#include <stddef.h>

enum { NN_ALIGN = 64 };

typedef struct nn_chunk nn_chunk;
typedef struct {
    nn_chunk *chunks;
    size_t size;
    bool sparse; /* little of it will be touched, so clearing a huge page would not pay */
} nn_arena;      /* starts zeroed */

/* A block with one reference, aligned to NN_ALIGN and not cleared. NULL without memory. */
void *nn_arena_take(nn_arena *arena, size_t size);
void nn_arena_share(void *data);   /* adds a reference to a block; accepts NULL */
void nn_arena_release(void *data); /* drops one; accepts NULL */

/* Cleared memory that stays until the arena is freed. An arena serves either this or `take`. */
void *nn_arena_keep(nn_arena *arena, size_t size);

void nn_arena_reset(nn_arena *arena); /* releases every block */
void nn_arena_free(nn_arena *arena);

#endif
