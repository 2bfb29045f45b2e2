/* One command in progress: its options, its stop flag, its error and its best result so far.
 *
 * The work runs on threads of its own while the caller supervises (supervisor.h). Work polls
 * run_stopped() in every long loop and publishes each better result, so the supervisor has an
 * answer even when the work is stuck in foreign code. Every function here is thread-safe. */
#ifndef LAKATOS_RUNTIME_RUN_H
#define LAKATOS_RUNTIME_RUN_H

#include "base/text.h"
#include "runtime/options.h"
#include "runtime/tuning.h"

#include <jansson.h>
#include <locale.h>
#include <pthread.h>
#include <stdatomic.h>

/* STOP_RESTART ends the work in hand and not the command, which then calls run_resume(). */
typedef enum {
  RUNNING,
  STOP_RESTART,
  STOP_TIMEOUT,
  STOP_INTERRUPTED,
  STOP_MEMORY,
  STOP_ERROR
} Stop;

typedef struct {
  char *text;
  json_t *fields;
  bool succeeded;
} Result;

typedef struct {
  lakatos_level_t level;
  char *text;
} Message;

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

typedef struct Run {
  Options options; /* with `threads` resolved to a count */
  Tuning tuning;
  ProvidedFiles files;
  _Atomic Stop stop;
  _Atomic(const char *) activity; /* a step that may never end, for the message on stopping */
  double started;
  Stats stats;
  struct Run *parent; /* set for a trial, which stops when its parent does */
  double deadline;    /* a trial's own, in run_seconds() of the trial; 0 for none */
  struct Pool *pool;
  locale_t locale; /* "C", whatever the host program or SWI-Prolog has chosen */

  pthread_mutex_t lock; /* guards what follows */
  double reserve;       /* see run_reserve() */
  lakatos_error_t error;
  char *error_message;
  VEC(Message) messages;
  VEC(struct Run *) trials;
  VEC(lakatos_progress_t) history;
  Result result;
  lakatos_write_fn write;
  void *write_data;
  Text written;
} Run;

Run *run_new(const Options *options);
/* A run within a run, for a fold or a what-if. It has its own options, messages and result, and
 * stops after `seconds` (0 for no limit) or with its parent. Free it before the parent. */
Run *run_new_trial(Run *parent, const Options *options, double seconds);
void run_free(Run *run);
/* Makes this thread work for the run: failed allocations stop it, and numbers use the C locale. */
void run_enter(Run *run);
bool run_entered(void);
_Noreturn void run_out_of_memory(void);

double run_seconds(const Run *run);
/* What remains of the time limit; infinite without one. */
double run_seconds_left(const Run *run);
static inline bool run_stopped(const Run *run) {
  return atomic_load_explicit(&run->stop, memory_order_relaxed) != RUNNING;
}
static inline void run_end_activity(Run *run) {
  if (!run_stopped(run))
    run->activity = NULL;
}
/* The first reason given is the one that stays, but for STOP_RESTART. */
void run_stop(Run *run, Stop reason);
/* Lifts STOP_RESTART. False if the run has stopped for good. */
bool run_resume(Run *run);
/* Keeps the last `seconds` of the time limit from the work in hand, which then gets STOP_RESTART.
 * Once a call with 0 has returned, no more of those come. */
void run_reserve(Run *run, double seconds);
/* Stops the trials whose time is up, and the work that has reached the reserve. */
void run_expire_trials(Run *run);
/* The status of a result that the stop cut short: "timeout", "interrupted" or "memory". */
const char *run_stop_status(const Run *run);

/* Record the run's first error, stop it, and return false. A line of 0 is left out. */
PRINTF_LIKE(3) bool run_fail(Run *run, lakatos_error_t error, const char *format, ...);
PRINTF_LIKE(4) bool run_bad_input(Run *run, const char *path, size_t line, const char *format, ...);
PRINTF_LIKE(2) void run_warn(Run *run, const char *format, ...);
PRINTF_LIKE(2) void run_note(Run *run, const char *format, ...);

void run_progress(Run *run, double best_cost, double lower_bound, long errors);
/* Replaces the run's result, and takes ownership. A "status" field that is JSON null stands for
 * "unfinished", and becomes run_stop_status() if the result is returned as it is. */
void run_publish(Run *run, Result result);
/* Sets one field of the published result, and takes ownership of the value. */
void run_amend(Run *run, const char *field, json_t *value);
/* Streams output; it comes before the text of the result. */
bool run_write(Run *run, const char *bytes, size_t length);
void result_free(Result *result);

#define RUN_COUNT(run, counter, amount)                                                            \
  atomic_fetch_add_explicit(&(run)->stats.counter, (long)(amount), memory_order_relaxed)
/* Charges the time since `since`, a value of run_seconds(), to a timer. */
#define RUN_TIME(run, timer, since)                                                                \
  RUN_COUNT(run, timer##_microseconds, 1e6 * (run_seconds(run) - (since)))

#endif
