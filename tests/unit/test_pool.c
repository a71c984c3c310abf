#include "base/pool.h"
#include "check.h"

enum { OUTER = 7, INNER = 50 };

typedef struct {
    ocr_pool *pool;
    int runs[OUTER][INNER];
} tally;

static void inner(void *context, size_t index)
{
    ((int *)context)[index]++;
}

static void outer(void *context, size_t index)
{
    tally *t = context;
    ocr_pool_for(t->pool, INNER, inner, t->runs[index]);
}

int main(void)
{
    for (int threads = 0; threads <= 5; threads++) {
        tally t = {.pool = threads ? ocr_pool_new(threads) : NULL};
        for (int round = 0; round < 20; round++)
            ocr_pool_for(t.pool, OUTER, outer, &t);
        int wrong = 0;
        for (int i = 0; i < OUTER * INNER; i++)
            wrong += t.runs[i / INNER][i % INNER] != 20;
        CHECK(wrong == 0, "%d tasks did not run once a round on %d threads", wrong, threads);
        ocr_pool_free(t.pool);
    }
    return check_report("pool");
}
