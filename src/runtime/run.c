#include "runtime/run.h"

#include "runtime/threads.h"

#include <math.h>
#include <sched.h>
#include <time.h>
#include <unistd.h>

static _Thread_local Run *current;

static double clock_seconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static long usable_cores(void) {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) ? 1 : CPU_COUNT(&cores);
}

Run *run_new(const Options *options) {
  Run *run = NEW(Run, 1);
  options_copy(&run->options, options);
  free(tuning_read(&run->tuning, options->tune));
  if (!run->options.threads)
    run->options.threads = usable_cores();
  run->started = clock_seconds();
  run->locale = allocated(newlocale(LC_ALL_MASK, "C", (locale_t)0));
  pthread_mutex_init(&run->lock, NULL);
  return run;
}

Run *run_new_trial(Run *parent, const Options *options, double seconds) {
  Run *trial = run_new(options);
  trial->parent = parent;
  trial->deadline = seconds;
  trial->files = parent->files;
  pthread_mutex_lock(&parent->lock);
  VEC_PUSH(parent->trials, trial);
  trial->stop = parent->stop;
  pthread_mutex_unlock(&parent->lock);
  return trial;
}

static void leave_parent(Run *trial) {
  Run *parent = trial->parent;
  pthread_mutex_lock(&parent->lock);
  VEC_EACH (sibling, parent->trials)
    if (*sibling == trial)
      *sibling = parent->trials.items[--parent->trials.count];
  pthread_mutex_unlock(&parent->lock);
  trial->files = (ProvidedFiles){0};
}

void run_free(Run *run) {
  if (run->parent)
    leave_parent(run);
  pool_free(run->pool);
  options_free(&run->options);
  VEC_EACH (file, run->files) {
    free(file->path);
    free(file->bytes);
  }
  VEC_EACH (message, run->messages)
    free(message->text);
  VEC_FREE(run->files);
  VEC_FREE(run->messages);
  VEC_FREE(run->trials);
  VEC_FREE(run->history);
  VEC_FREE(run->written);
  result_free(&run->result);
  free(run->error_message);
  freelocale(run->locale);
  pthread_mutex_destroy(&run->lock);
  free(run);
}

void run_enter(Run *run) {
  current = run;
  uselocale(run ? run->locale : LC_GLOBAL_LOCALE);
}

bool run_entered(void) { return current; }

void run_out_of_memory(void) {
  /* Outside a run, only a few bytes are ever asked for, and nobody is left to answer. */
  if (!current)
    abort();
  /* No lock is taken, as this thread may hold one. */
  for (Run *run = current; run; run = run->parent)
    run_stop(run, STOP_MEMORY);
  for (;;)
    pause();
}

double run_seconds(const Run *run) { return clock_seconds() - run->started; }

double run_seconds_left(const Run *run) {
  double limit = run->parent ? run->deadline : run->options.timeout;
  double left = limit > 0 ? limit - run_seconds(run) : INFINITY;
  return run->parent ? fmin(left, run_seconds_left(run->parent)) : left;
}

void run_stop(Run *run, Stop reason) {
  Stop now = run->stop;
  while (now <= STOP_RESTART && !atomic_compare_exchange_weak(&run->stop, &now, reason))
    continue;
}

bool run_resume(Run *run) {
  return atomic_compare_exchange_strong(&run->stop, &(Stop){STOP_RESTART}, RUNNING);
}

void run_reserve(Run *run, double seconds) {
  pthread_mutex_lock(&run->lock);
  run->reserve = seconds;
  pthread_mutex_unlock(&run->lock);
}

void run_expire_trials(Run *run) {
  if (pthread_mutex_trylock(&run->lock))
    return;
  if (run->reserve > 0 && run_seconds_left(run) <= run->reserve)
    run_stop(run, STOP_RESTART);
  VEC_EACH (trial, run->trials) {
    if (run_stopped(run))
      run_stop(*trial, run->stop);
    else if (run_seconds_left(*trial) <= 0)
      run_stop(*trial, STOP_TIMEOUT);
    run_expire_trials(*trial);
  }
  pthread_mutex_unlock(&run->lock);
}

const char *run_stop_status(const Run *run) {
  Stop stop = run->stop;
  return stop == STOP_MEMORY ? "memory" : stop == STOP_INTERRUPTED ? "interrupted" : "timeout";
}

#define FORMAT_INTO(text, format)                                                                  \
  do {                                                                                             \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    text_vprintf(text, format, arguments);                                                         \
    va_end(arguments);                                                                             \
  } while (0)

static bool record_error(Run *run, lakatos_error_t error, Text *text) {
  char *message = text_take(text);
  pthread_mutex_lock(&run->lock);
  if (run->error == LAKATOS_OK) {
    run->error = error;
    run->error_message = message;
  } else
    free(message);
  pthread_mutex_unlock(&run->lock);
  run_stop(run, STOP_ERROR);
  return false;
}

bool run_fail(Run *run, lakatos_error_t error, const char *format, ...) {
  Text text = {0};
  FORMAT_INTO(&text, format);
  return record_error(run, error, &text);
}

bool run_bad_input(Run *run, const char *path, size_t line, const char *format, ...) {
  Text text = {0};
  text_add(&text, path);
  if (line)
    text_printf(&text, ":%zu", line);
  text_add(&text, ": ");
  FORMAT_INTO(&text, format);
  return record_error(run, LAKATOS_BAD_INPUT, &text);
}

static void queue_message(Run *run, lakatos_level_t level, Text *text) {
  Message message = {level, text_take(text)};
  pthread_mutex_lock(&run->lock);
  VEC_PUSH(run->messages, message);
  pthread_mutex_unlock(&run->lock);
}

void run_warn(Run *run, const char *format, ...) {
  Text text = {0};
  FORMAT_INTO(&text, format);
  queue_message(run, LAKATOS_WARNING, &text);
}

void run_note(Run *run, const char *format, ...) {
  Text text = {0};
  FORMAT_INTO(&text, format);
  queue_message(run, LAKATOS_NOTE, &text);
}

void run_progress(Run *run, double best_cost, double lower_bound, long errors) {
  lakatos_progress_t point = {run_seconds(run), best_cost, lower_bound, errors};
  pthread_mutex_lock(&run->lock);
  const lakatos_progress_t *last = run->history.count ? &VEC_LAST(run->history) : NULL;
  if (!last || last->best_cost != best_cost || last->lower_bound != lower_bound ||
      last->errors != errors)
    VEC_PUSH(run->history, point);
  pthread_mutex_unlock(&run->lock);
}

void run_publish(Run *run, Result result) {
  pthread_mutex_lock(&run->lock);
  Result replaced = run->result;
  run->result = result;
  pthread_mutex_unlock(&run->lock);
  result_free(&replaced);
}

void run_amend(Run *run, const char *field, json_t *value) {
  pthread_mutex_lock(&run->lock);
  json_object_set_new(run->result.fields, field, value);
  pthread_mutex_unlock(&run->lock);
}

bool run_write(Run *run, const char *bytes, size_t length) {
  bool written = true;
  pthread_mutex_lock(&run->lock);
  if (run->write)
    written = run->write(run->write_data, bytes, length);
  else
    text_append(&run->written, bytes, length);
  pthread_mutex_unlock(&run->lock);
  return written || run_fail(run, LAKATOS_SYSTEM, "the output could not be written");
}

void result_free(Result *result) {
  free(result->text);
  json_decref(result->fields);
  *result = (Result){0};
}
