#include "nn/arena.h"

#include "nn/tensor.h"

#include <stdlib.h>
#include <sys/mman.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define WITH_ASAN
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(WITH_ASAN)
#include <sanitizer/asan_interface.h>
enum { GUARD = NN_ALIGN };
#else
#define ASAN_POISON_MEMORY_REGION(at, size) ((void)(at), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(at, size) ((void)(at), (void)(size))
enum { GUARD = 0 };
#endif

enum { HUGE_PAGE = 2 << 20, FIRST_CHUNK = 16 << 20, MAX_CHUNKS = 4 };
/* Stops a graph that asks for one large tensor after the other. */
#define MAX_ARENA ((uint64_t)NN_MAX_ELEMENTS * 16 + 4 * (uint64_t)FIRST_CHUNK)

/* Stands NN_ALIGN bytes before its data. */
typedef struct block {
    struct block *previous, *next; /* by address */
    size_t size;                   /* with this header */
    size_t references;
} block;

/* The chunk's header is a block that is never released. */
struct nn_chunk {
    block first;
    nn_chunk *next;
    void *mapping;
    size_t size;
};

static nn_chunk *add_chunk(nn_arena *arena, size_t least)
{
    size_t size = nn_round_up(OCR_MAX(least + NN_ALIGN, FIRST_CHUNK), HUGE_PAGE);
    if (arena->size + size > MAX_ARENA)
        return NULL;
    size = OCR_MAX(size, OCR_MIN(arena->size, MAX_ARENA - arena->size));
    char *mapping =
        mmap(NULL, size + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED)
        return NULL;
    nn_chunk *chunk = (nn_chunk *)(mapping + (-(uintptr_t)mapping & (HUGE_PAGE - 1)));
#if defined(MADV_HUGEPAGE) && !defined(WITH_ASAN)
    madvise(chunk, size, arena->sparse ? MADV_NOHUGEPAGE : MADV_HUGEPAGE);
#endif
    *chunk = (nn_chunk){.first.size = NN_ALIGN, .mapping = mapping, .size = size};
    nn_chunk **link = &arena->chunks;
    while (*link)
        link = &(*link)->next;
    *link = chunk;
    arena->size += size;
    return chunk;
}

/* The first block with `size` free bytes behind it. */
static block *find_gap(nn_chunk *chunk, size_t size)
{
    for (block *b = &chunk->first; b; b = b->next) {
        const char *end = b->next ? (char *)b->next : (char *)chunk + chunk->size;
        if ((size_t)(end - (char *)b) - b->size >= size)
            return b;
    }
    return NULL;
}

/* Makes `size` bytes usable and the rest of `room` a trap for AddressSanitizer. */
static void fence(char *data, size_t size, size_t room)
{
    ASAN_POISON_MEMORY_REGION(data, room);
    ASAN_UNPOISON_MEMORY_REGION(data, size);
}

void *nn_arena_take(nn_arena *arena, size_t size)
{
    if (size > MAX_ARENA)
        return NULL;
    size_t whole = NN_ALIGN + nn_round_up(size, NN_ALIGN) + GUARD;
    block *before = NULL;
    for (nn_chunk *chunk = arena->chunks; chunk && !before; chunk = chunk->next)
        before = find_gap(chunk, whole);
    if (!before) {
        nn_chunk *chunk = add_chunk(arena, whole);
        if (!chunk)
            return NULL;
        before = &chunk->first;
    }
    char *at = (char *)before + before->size;
    fence(at, NN_ALIGN + size, whole);
    block *fresh = (block *)at;
    *fresh = (block){before, before->next, whole, 1};
    if (before->next)
        before->next->previous = fresh;
    before->next = fresh;
    return at + NN_ALIGN;
}

static block *header(void *data)
{
    return (block *)((char *)data - NN_ALIGN);
}

void nn_arena_share(void *data)
{
    if (data)
        header(data)->references++;
}

void nn_arena_release(void *data)
{
    if (!data || --header(data)->references > 0)
        return;
    block *b = header(data);
    b->previous->next = b->next;
    if (b->next)
        b->next->previous = b->previous;
    fence((char *)b, 0, b->size);
}

void *nn_arena_keep(nn_arena *arena, size_t size)
{
    if (size > MAX_ARENA)
        return NULL;
    size_t whole = nn_round_up(size, NN_ALIGN) + GUARD;
    nn_chunk *chunk = arena->chunks;
    while (chunk && !find_gap(chunk, whole))
        chunk = chunk->next;
    if (!chunk && !(chunk = add_chunk(arena, whole)))
        return NULL;
    char *at = (char *)chunk + chunk->first.size;
    chunk->first.size += whole;
    fence(at, size, whole);
    return at;
}

void nn_arena_reset(nn_arena *arena)
{
    size_t chunks = 0;
    for (nn_chunk *chunk = arena->chunks; chunk; chunk = chunk->next, chunks++)
        chunk->first.next = NULL;
    /* Growing inputs leave a trail of chunks that are too small. One as large as all of them
     * touches no more pages than the largest run needs. */
    if (chunks > MAX_CHUNKS) {
        size_t size = arena->size;
        nn_arena_free(arena);
        add_chunk(arena, size - NN_ALIGN);
    }
}

void nn_arena_free(nn_arena *arena)
{
    for (nn_chunk *chunk = arena->chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        ASAN_UNPOISON_MEMORY_REGION(chunk, chunk->size);
        munmap(chunk->mapping, chunk->size + HUGE_PAGE);
    }
    *arena = (nn_arena){.sparse = arena->sparse};
}
