/* The threads of a run. */
#ifndef LAKATOS_RUNTIME_THREADS_H
#define LAKATOS_RUNTIME_THREADS_H

#include "runtime/run.h"

/* Room for deep recursion, of which only the part in use takes memory. */
enum { STACK_BYTES = 32 << 20 };

/* `worker` is below options.threads, and no two jobs of one call run on it at once. */
typedef void (*Job)(void *data, size_t index, size_t worker);

/* Runs jobs 0 to count - 1, started in that order, and returns when all are done. The caller is
 * worker 0. A call from within a job runs its jobs in turn, as worker 0. */
void parallel_for(Run *run, size_t count, Job job, void *data);

void pool_free(struct Pool *pool);
/* Starts a thread with room for deep recursion, and with signals left to the first thread. */
bool thread_start(pthread_t *thread, void *(*body)(void *), void *data);
/* Returns once every thread has reached its body. Until then a thread may hold locks of the
 * runtime or a sanitizer, which a forked child would wait on for ever. */
void threads_await_started(void);

#endif
