/* Getting a worker process that awaits a request. The command line forks one (launch_forked.c). The
 * shared library, whose host may have threads and much memory, asks a server to
 * (host/launch_served.c). */
#ifndef LAKATOS_API_LAUNCH_H
#define LAKATOS_API_LAUNCH_H

#include "runtime/outcome.h"

/* The channel of a worker that starts in `directory`, or -1 with the outcome failed. */
int launch_worker(int directory, WorkOutcome *outcome);
/* Closes the channel, which ends a worker that is still running. Returns its status: `reported`,
 * which is that of its SENT_END or -1, unless the system knows better. */
int launch_finish(int channel, int reported);

#endif
