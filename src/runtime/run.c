#include "runtime/run.h"

#include "runtime/threads.h"

#include <float.h>
#include <math.h>
#include <sched.h>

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
  run_reset(run);
  return run;
}

void run_reset(Run *run) {
  *run = (Run){.options = run->options,
               .tuning = run->tuning,
               .files = run->files,
               .host = run->host,
               .channel = -1,
               .deadline = run->options.timeout > 0 ? run->options.timeout : INFINITY,
               .grace = WINDING_UP_SECONDS,
               .started = clock_seconds(),
               .lock = PTHREAD_MUTEX_INITIALIZER,
               .estimate = NO_ESTIMATE};
}

void run_free(Run *run) {
  pool_free(run->pool);
  options_free(&run->options);
  VEC_EACH (file, run->files) {
    free(file->path);
    free(file->bytes);
  }
  VEC_FREE(run->files);
  VEC_FREE(run->history);
  result_free(&run->result);
  free(run->error_message);
  pthread_mutex_destroy(&run->lock);
  free(run);
}

double run_seconds(const Run *run) { return clock_seconds() - run->started; }

double run_seconds_left(const Run *run) { return run->deadline - run_seconds(run); }

void run_limit_time(Run *run, double seconds) {
  /* A limit of 0 would be none. */
  if (seconds < run->deadline)
    run->deadline = run->options.timeout = fmax(seconds, DBL_MIN);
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

void run_check_time(Run *run) {
  double left = run->follows ? INFINITY : run_seconds_left(run);
  if (left <= 0)
    run_stop(run, STOP_TIMEOUT);
  /* The lock may be held for long, by a thread that waits for a slow host. */
  else if (left <= run->reserve && !pthread_mutex_trylock(&run->lock)) {
    if (left <= run->reserve)
      run_stop(run, STOP_RESTART);
    pthread_mutex_unlock(&run->lock);
  }
}

bool run_send(Run *run, MessageKind kind, int number, const void *bytes, size_t length) {
  pthread_mutex_lock(&run->lock);
  bool sent = channel_send(run->channel, kind, number, bytes, length);
  pthread_mutex_unlock(&run->lock);
  return sent;
}

void run_begin_activity(Run *run, const char *activity) {
  run_send(run, SENT_ACTIVITY, 0, activity, strlen(activity));
}

void run_end_activity(Run *run) {
  if (!run_stopped(run))
    run_begin_activity(run, "");
}

static bool record_error(Run *run, lakatos_error_t error, Text *text) {
  char *message = text_take(text);
  pthread_mutex_lock(&run->lock);
  if (run->error == LAKATOS_OK) {
    run->error = error;
    run->error_message = message;
    channel_send(run->channel, SENT_ERROR, error, message, strlen(message));
  } else
    free(message);
  pthread_mutex_unlock(&run->lock);
  run_stop(run, STOP_ERROR);
  return false;
}

bool run_fail(Run *run, lakatos_error_t error, const char *format, ...) {
  Text text = {0};
  TEXT_FORMAT(&text, format);
  return record_error(run, error, &text);
}

bool run_bad_input(Run *run, const char *path, size_t line, const char *format, ...) {
  Text text = {0};
  text_add(&text, path);
  if (line)
    text_printf(&text, ":%zu", line);
  text_add(&text, ": ");
  TEXT_FORMAT(&text, format);
  return record_error(run, LAKATOS_BAD_INPUT, &text);
}

static void send_message(Run *run, lakatos_level_t level, Text *text) {
  if (!run->is_repeat)
    run_send(run, SENT_MESSAGE, level, text->items, text->count);
  VEC_FREE(*text);
}

/* What looks amiss after an error, such as a refused input, is only its effect. */
void run_warn(Run *run, const char *format, ...) {
  if (run->stop == STOP_ERROR)
    return;
  Text text = {0};
  TEXT_FORMAT(&text, format);
  send_message(run, LAKATOS_WARNING, &text);
}

void run_note(Run *run, const char *format, ...) {
  Text text = {0};
  TEXT_FORMAT(&text, format);
  send_message(run, LAKATOS_NOTE, &text);
}

static void send_progress(const Run *run) {
  lakatos_progress_t point = VEC_LAST(run->history);
  point.share_done = run->estimate.share_done;
  point.seconds_left = run->estimate.seconds_left;
  channel_send(run->channel, SENT_PROGRESS, 0, &point, sizeof point);
}

void run_progress(Run *run, double best_cost, double lower_bound, long errors) {
  lakatos_progress_t point = {run_seconds(run), best_cost, lower_bound, .errors = errors};
  pthread_mutex_lock(&run->lock);
  const lakatos_progress_t *last = run->history.count ? &VEC_LAST(run->history) : NULL;
  if (!last || last->best_cost != best_cost || last->lower_bound != lower_bound ||
      last->errors != errors) {
    VEC_PUSH(run->history, point);
    send_progress(run);
  }
  pthread_mutex_unlock(&run->lock);
}

void run_estimate(Run *run, ProofEstimate estimate) {
  pthread_mutex_lock(&run->lock);
  bool changed = estimate.seconds_left != run->estimate.seconds_left;
  run->estimate = estimate;
  if (changed && run->history.count)
    send_progress(run);
  pthread_mutex_unlock(&run->lock);
}

static json_t *history_json(const Run *run) {
  json_t *points = json_array();
  VEC_EACH (point, run->history)
    json_array_append_new(points, json_pack("{sf sf sf sI}", "seconds", point->seconds, "cost",
                                            point->best_cost, "bound", point->lower_bound, "errors",
                                            (json_int_t)point->errors));
  return points;
}

static void send_result(const Run *run) {
  const Result *result = &run->result;
  if (run->channel < 0 || !result->fields || run->follows)
    return;
  if (run->options.report && run->history.count)
    json_object_set_new(result->fields, "progress", history_json(run));
  char *json = allocated(json_dumps(result->fields, JSON_COMPACT));
  const char *text = result->text ? result->text : "";
  channel_send(run->channel, SENT_TEXT, 0, text, strlen(text));
  channel_send(run->channel, SENT_RESULT, result->succeeded, json, strlen(json));
  free(json);
}

void run_publish(Run *run, Result result) {
  pthread_mutex_lock(&run->lock);
  result_free(&run->result);
  run->result = result;
  send_result(run);
  pthread_mutex_unlock(&run->lock);
}

void run_amend(Run *run, const char *field, json_t *value) {
  pthread_mutex_lock(&run->lock);
  json_object_set_new(run->result.fields, field, value);
  send_result(run);
  pthread_mutex_unlock(&run->lock);
}

bool run_write(Run *run, const char *bytes, size_t length) {
  return run_send(run, SENT_OUTPUT, 0, bytes, length) ||
         run_fail(run, LAKATOS_SYSTEM, "the output could not be written");
}
