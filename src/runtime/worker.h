/* The life of a worker process, which does one piece of work and ends.
 *
 * A second thread watches the limits: it raises the run's stop flag, and ends the process if the
 * work has not wound up soon after. The parent already has every result that was published
 * (channel.h), so nothing needs to be freed or undone. */
#ifndef LAKATOS_RUNTIME_WORKER_H
#define LAKATOS_RUNTIME_WORKER_H

#include "runtime/run.h"

#include <sys/types.h>

typedef void (*WorkFunction)(Run *run, void *data);

/* Makes this process a worker that reports on `run->channel`. Whatever the work starts ends with
 * it, and it ends with its parent. Only a command's worker, not a trial's, watches memory. */
_Noreturn void worker_run(Run *run, WorkFunction work, void *data);
/* fork(), from within the work. */
pid_t worker_fork(void);

#endif
