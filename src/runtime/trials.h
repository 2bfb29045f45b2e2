/* Functions that run in forked processes: folds, what-ifs, checks.
 *
 * A trial starts with a copy of everything that its parent has, a loaded task and its SWI-Prolog
 * included, and may change or break any of it. The Run is at the same address, so the task's
 * pointers to it hold, but it is as new: its clock is at 0, options.timeout is the trial's limit,
 * and it has no stop, error or result. The function publishes results as a command does, and need
 * free nothing. A trial that overruns is killed, and its last result stands. */
#ifndef LAKATOS_RUNTIME_TRIALS_H
#define LAKATOS_RUNTIME_TRIALS_H

#include "runtime/worker.h"

typedef struct {
  WorkFunction work;
  void *data;
  /* 0 for no limit but the parent's. The work may also lower it by run_limit_time(). */
  double seconds;
  long threads;       /* 0 for the parent's */
  bool speaks;        /* its notes and warnings become the parent's; otherwise they are dropped */
  bool publishes;     /* so do its results and progress, as they come */
  bool outlasts_stop; /* it has its `seconds` even if the parent has stopped or is out of time */
  /* If set, the parent calls this with `data` for each piece that the trial gives run_write(). */
  void (*take_output)(void *data, const char *bytes, size_t length);
  WorkOutcome outcome; /* set by running it; release it with outcome_free() */
} Trial;

/* Starts the trials in order, `at_once` at a time, and returns when all have ended. They stop when
 * the run does, and their counters are added to its own. Their errors are not the run's. Never
 * call this within parallel_for(), as the other threads' locks would be copied. */
void trials_run(Run *run, Trial *trials, size_t count, size_t at_once);

/* The same, but the ranks of an MPI job each run some, and all have every outcome. The first is
 * rank 0's. One that the run's stop kept from starting has an outcome of zeroes. */
void trials_share(Run *run, Trial *trials, size_t count, size_t at_once);

static inline void trial_run(Run *run, Trial *trial) { trials_run(run, trial, 1, 1); }

/* Gives a stopped run at least this long to wind up. Every process above it waits as much longer.
 */
void run_extend_grace(Run *run, double seconds);

/* Makes a trial's error the run's, unless it only says that the trial was stopped. */
void trial_pass_error(Run *run, const Trial *trial);

#endif
