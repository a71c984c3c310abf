#include "base/pool.h"

#include "base/c_locale.h"

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>

/* In bytes. The default follows `ulimit -s`, and takes twice this of a limited address space. */
#define WORKER_STACK ((size_t)4 << 20)

typedef struct loop {
    void (*task)(void *context, size_t index);
    void *context;
    size_t count, started, ended;
    int depth;
    struct loop *next;
} loop;

struct ocr_pool {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    loop *loops; /* newest first */
    bool closing;
    int threads, running;
    pthread_t workers[];
};

/* How many loops this thread is inside. */
static _Thread_local int depth;

/* A waiting thread only takes tasks from deeper loops than its own. Those end without it, so it is
 * never held up by a whole other page. */
static loop *find_work(const ocr_pool *pool, int deeper_than)
{
    loop *best = NULL;
    for (loop *l = pool->loops; l; l = l->next)
        if (l->started < l->count && l->depth > deeper_than && (!best || l->depth <= best->depth))
            best = l;
    return best;
}

/* Called and left with the lock held. */
static void run_one(ocr_pool *pool, loop *l)
{
    size_t index = l->started++;
    int outer = depth;
    depth = l->depth;
    pthread_mutex_unlock(&pool->lock);
    l->task(l->context, index);
    pthread_mutex_lock(&pool->lock);
    depth = outer;
    if (++l->ended == l->count)
        pthread_cond_broadcast(&pool->changed);
}

static void *work(void *argument)
{
    ocr_pool *pool = argument;
    locale_t host = ocr_c_locale_enter();
    pthread_mutex_lock(&pool->lock);
    while (!pool->closing) {
        loop *l = find_work(pool, 0);
        if (l)
            run_one(pool, l);
        else
            pthread_cond_wait(&pool->changed, &pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
    ocr_c_locale_leave(host);
    return NULL;
}

ocr_pool *ocr_pool_new(int threads)
{
    if (threads < 1)
        threads = 1;
    ocr_pool *pool = calloc(1, sizeof *pool + (size_t)threads * sizeof(pthread_t));
    if (!pool)
        return NULL;
    pool->threads = threads;
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->changed, NULL);
    return pool;
}

void ocr_pool_free(ocr_pool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->closing = true;
    pthread_cond_broadcast(&pool->changed);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < pool->running; i++)
        pthread_join(pool->workers[i], NULL);
    pthread_cond_destroy(&pool->changed);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}

int ocr_pool_threads(const ocr_pool *pool)
{
    return pool ? pool->threads : 1;
}

/* Signals that are sent to the process stay with the host's own threads. */
static bool start_worker(ocr_pool *pool)
{
    sigset_t blocked, before;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGPROF);
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    pthread_attr_setstacksize(&attributes, WORKER_STACK);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    int problem = pthread_create(&pool->workers[pool->running], &attributes, work, pool);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return problem == 0;
}

/* A thread that cannot be started only costs time: the caller runs the tasks itself. */
static void start_workers(ocr_pool *pool, size_t wanted)
{
    for (; wanted > 0 && pool->running < pool->threads - 1 && start_worker(pool); wanted--)
        pool->running++;
}

void ocr_pool_for(ocr_pool *pool, size_t count, void (*task)(void *context, size_t index),
                  void *context)
{
    if (ocr_pool_threads(pool) == 1 || count < 2) {
        for (size_t i = 0; i < count; i++)
            task(context, i);
        return;
    }
    pthread_mutex_lock(&pool->lock);
    loop own = {task, context, count, 0, 0, depth + 1, pool->loops};
    pool->loops = &own;
    start_workers(pool, count - 1);
    pthread_cond_broadcast(&pool->changed);
    while (own.ended < own.count) {
        loop *l = own.started < own.count ? &own : find_work(pool, own.depth);
        if (l)
            run_one(pool, l);
        else
            pthread_cond_wait(&pool->changed, &pool->lock);
    }
    loop **link = &pool->loops;
    while (*link != &own)
        link = &(*link)->next;
    *link = own.next;
    pthread_mutex_unlock(&pool->lock);
}
