#include "base/fork_safe.h"

/* The holders of locks are its readers, and a fork is its writer. */
static pthread_rwlock_t gate = PTHREAD_RWLOCK_INITIALIZER;

static void before_fork(void)
{
    pthread_rwlock_wrlock(&gate);
}

static void in_parent(void)
{
    pthread_rwlock_unlock(&gate);
}

/* The child's thread has another id than the writer had, so it cannot unlock. */
static void in_child(void)
{
    pthread_rwlock_init(&gate, NULL);
}

static void watch_forks(void)
{
    pthread_atfork(before_fork, in_parent, in_child);
}

void ocr_fork_safe_lock(pthread_mutex_t *lock)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_forks);
    pthread_rwlock_rdlock(&gate);
    pthread_mutex_lock(lock);
}

void ocr_fork_safe_unlock(pthread_mutex_t *lock)
{
    pthread_mutex_unlock(lock);
    pthread_rwlock_unlock(&gate);
}
