/* Locks that a child of the host must find open: a fork waits until no thread holds one. So nothing
 * under such a lock may call the host, or wait for another program. */
#ifndef OCR_BASE_FORK_SAFE_H
#define OCR_BASE_FORK_SAFE_H

#include <pthread.h>

void ocr_fork_safe_lock(pthread_mutex_t *lock);
void ocr_fork_safe_unlock(pthread_mutex_t *lock);

#endif
