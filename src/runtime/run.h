/* One command in progress: its options, its stop flag, its error and its best result so far.
 *
 * Work polls run_stopped() in every long loop, and publishes each better result. That goes at once
 * to the process that started this one, which thus has an answer even if the work must be killed
 * (worker.h). Every function here is thread-safe. */
#ifndef LAKATOS_RUNTIME_RUN_H
#define LAKATOS_RUNTIME_RUN_H

#include "base/clock.h"
#include "base/text.h"
#include "runtime/options.h"
#include "runtime/outcome.h"
#include "runtime/tuning.h"

#include <pthread.h>
#include <stdatomic.h>

/* How long stopped work may go on before its process is killed. */
#define WINDING_UP_SECONDS 0.3

typedef struct {
  char *path, *bytes;
  size_t length;
} ProvidedFile;
typedef VEC(ProvidedFile) ProvidedFiles;

typedef enum {
#define PRUNING(rule, name) PRUNE_##rule,
#include "runtime/pruning.def"
  PRUNING_RULES
} Pruning;

typedef struct {
  atomic_long pruned[PRUNING_RULES];
#define COUNTER(field, label) atomic_long field;
#define TIMER(field, label) atomic_long field##_microseconds;
#include "runtime/stats.def"
} Stats;

/* As in lakatos_progress_t. */
typedef struct {
  double share_done, seconds_left;
} ProofEstimate;
#define NO_ESTIMATE ((ProofEstimate){-1, -1})

typedef struct Run {
  Options options; /* with `threads` resolved to a count */
  Tuning tuning;
  ProvidedFiles files;
  int host;    /* the process that called the command, or 0 */
  int channel; /* to the parent process; -1 in tests that have none */
  bool is_trial;
  bool is_repeat; /* of work whose warnings and notes have been given, so these are dropped */
  bool follows; /* it works for rank 0 of an MPI job, and has no result or time limit of its own */
  struct Sharing *sharing;       /* sharing.h; NULL while it works alone */
  struct Checkpoint *checkpoint; /* api/checkpoint.h */
  _Atomic uint64_t input_digest; /* of the files that it has read, in any order */
  /* If set, the watching thread calls it often, and it is called once more as the process ends. */
  void (*_Atomic on_tick)(struct Run *run, bool is_last);
  _Atomic Stop stop;
  _Atomic double deadline; /* in run_seconds() */
  _Atomic double reserve;  /* see run_reserve() */
  _Atomic double grace;    /* the time to wind up in */
  double started;
  Stats stats;
  struct Pool *pool;
  const struct Driver *last_driver; /* to have had a round, if it lasts; the scheduler reads it */

  pthread_mutex_t lock; /* guards what follows, and the channel */
  lakatos_error_t error;
  char *error_message;
  VEC(lakatos_progress_t) history;
  ProofEstimate estimate;
  Result result;
} Run;

Run *run_new(const Options *options);
void run_free(Run *run);
/* Forgets all but the options and the files, without freeing it, as a forked process may. */
void run_reset(Run *run);

double run_seconds(const Run *run);
/* What remains of the time limit; infinite without one. */
double run_seconds_left(const Run *run);
/* Lowers the time limit, and options.timeout with it, to this many seconds from the run's start. */
void run_limit_time(Run *run, double seconds);
static inline bool run_stopped(const Run *run) {
  return atomic_load_explicit(&run->stop, memory_order_relaxed) != RUNNING;
}
/* Brackets a step that may never end, so that the message on a stop or a crash can name it. */
void run_begin_activity(Run *run, const char *activity);
void run_end_activity(Run *run);
/* The first reason given is the one that stays, but for STOP_RESTART. */
void run_stop(Run *run, Stop reason);
/* Lifts STOP_RESTART. False if the run has stopped for good. */
bool run_resume(Run *run);
/* Keeps the last `seconds` of the time limit from the work in hand, which then gets STOP_RESTART.
 * Once a call with 0 has returned, no more of those come. */
void run_reserve(Run *run, double seconds);
/* Raises the stop flag if the time is up, or only the reserve is left. */
void run_check_time(Run *run);

/* Record the run's first error, stop it, and return false. A line of 0 is left out. */
PRINTF_LIKE(3) bool run_fail(Run *run, lakatos_error_t error, const char *format, ...);
PRINTF_LIKE(4) bool run_bad_input(Run *run, const char *path, size_t line, const char *format, ...);
PRINTF_LIKE(2) void run_warn(Run *run, const char *format, ...);
PRINTF_LIKE(2) void run_note(Run *run, const char *format, ...);

void run_progress(Run *run, double best_cost, double lower_bound, long errors);
void run_estimate(Run *run, ProofEstimate estimate);
/* Replaces the run's result, and takes ownership. A "status" field that is JSON null stands for
 * "unfinished", and becomes the stop_status() if the result is returned as it is. */
void run_publish(Run *run, Result result);
/* Sets one field of the published result, and takes ownership of the value. */
void run_amend(Run *run, const char *field, json_t *value);
/* Streams output; it comes before the text of the result. */
bool run_write(Run *run, const char *bytes, size_t length);
/* False if nobody listens. */
bool run_send(Run *run, MessageKind kind, int number, const void *bytes, size_t length);

#define RUN_COUNT(run, counter, amount)                                                            \
  atomic_fetch_add_explicit(&(run)->stats.counter, (long)(amount), memory_order_relaxed)
/* Charges the time since `since`, a value of run_seconds(), to a timer. */
#define RUN_TIME(run, timer, since)                                                                \
  RUN_COUNT(run, timer##_microseconds, 1e6 * (run_seconds(run) - (since)))

#endif
