/* The one thread pool. Loops may nest: a thread with nothing left to do joins an inner loop, so
 * that the last page of a batch is read by all threads. */
#ifndef OCR_BASE_POOL_H
#define OCR_BASE_POOL_H

#include <stddef.h>

typedef struct ocr_pool ocr_pool;

/* `threads` counts the caller. Threads start when a loop first needs them. NULL without memory. */
ocr_pool *ocr_pool_new(int threads);
void ocr_pool_free(ocr_pool *pool);         /* accepts NULL */
int ocr_pool_threads(const ocr_pool *pool); /* 1 for NULL */

/* Calls task(context, i) for each i below count, started in rising order, and returns when all
 * have ended. A NULL pool runs them inline. Any thread may call this, also from a task. */
void ocr_pool_for(ocr_pool *pool, size_t count, void (*task)(void *context, size_t index),
                  void *context);

#endif
