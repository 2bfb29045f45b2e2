#include "runtime/supervisor.h"

#include "runtime/threads.h"

#include <semaphore.h>
#include <stdio.h>
#include <unistd.h>

static const double TICK = 0.005, PROGRESS_INTERVAL = 0.1, DEFAULT_MEMORY_SHARE = 0.8;
/* How long a stopped command has to wind up before it is left behind. */
static const double GRACE = 0.3;

static const char *const STOP_NOTES[] = {
    [STOP_TIMEOUT] = "timeout: this is the best result so far; --timeout allows more time",
    [STOP_INTERRUPTED] = "interrupted: this is the best result so far",
    [STOP_MEMORY] = "out of memory: this is the best result so far; --memory sets the limit",
    [STOP_ERROR] = "stopped by an error"};

typedef struct {
  Run *run;
  Command command;
  VEC(char *) arguments;
  sem_t done;
  atomic_int owners;
} Work;

static void release(Work *work) {
  if (--work->owners)
    return;
  run_free(work->run);
  VEC_EACH (argument, work->arguments)
    free(*argument);
  VEC_FREE(work->arguments);
  sem_destroy(&work->done);
  free(work);
}

static void *perform(void *data) {
  Work *work = data;
  run_enter(work->run);
  work->command(work->run, (const char *const *)work->arguments.items);
  run_enter(NULL);
  sem_post(&work->done);
  release(work);
  return NULL;
}

static struct timespec after(double seconds) {
  struct timespec time;
  clock_gettime(CLOCK_REALTIME, &time);
  long nanoseconds = time.tv_nsec + (long)(1e9 * seconds);
  return (struct timespec){time.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
}

/* A thread that ran out of memory may hold the lock for ever. */
static bool lock_briefly(Run *run) {
  struct timespec limit = after(4 * TICK);
  return !pthread_mutex_timedlock(&run->lock, &limit);
}

static bool over_memory_limit(const Run *run) {
  FILE *usage = fopen("/proc/self/statm", "re");
  if (!usage)
    return false;
  long resident = 0;
  bool known = fscanf(usage, "%*s %ld", &resident) == 1;
  fclose(usage);
  double limit = run->options.memory
                     ? (double)run->options.memory * (1 << 20) / (double)sysconf(_SC_PAGESIZE)
                     : DEFAULT_MEMORY_SHARE * (double)sysconf(_SC_PHYS_PAGES);
  return known && (double)resident > limit;
}

static void deliver_messages(Run *run, const Observer *observer) {
  if (!lock_briefly(run))
    return;
  __typeof__(run->messages) messages = run->messages;
  memset(&run->messages, 0, sizeof run->messages);
  pthread_mutex_unlock(&run->lock);
  VEC_EACH (message, messages) {
    if (observer->on_message)
      observer->on_message(observer->message_data, message->level, message->text);
    free(message->text);
  }
  VEC_FREE(messages);
}

static void deliver_progress(Run *run, const Observer *observer) {
  if (!observer->on_progress || !lock_briefly(run))
    return;
  lakatos_progress_t progress =
      run->history.count ? VEC_LAST(run->history) : (lakatos_progress_t){.best_cost = -1};
  pthread_mutex_unlock(&run->lock);
  progress.seconds = run_seconds(run);
  if (!observer->on_progress(observer->progress_data, &progress))
    run_stop(run, STOP_INTERRUPTED);
}

static void enforce_limits(Run *run, Observer *observer) {
  if (observer->cancelled)
    run_stop(run, STOP_INTERRUPTED);
  if (run_seconds_left(run) <= 0)
    run_stop(run, STOP_TIMEOUT);
  if (over_memory_limit(run))
    run_stop(run, STOP_MEMORY);
  run_expire_trials(run);
}

/* Returns whether the command ended. */
static bool watch(Work *work, Observer *observer) {
  Run *run = work->run;
  double last_running = 0, last_progress = 0;
  for (;;) {
    struct timespec limit = after(TICK);
    if (!sem_timedwait(&work->done, &limit))
      return true;
    double now = run_seconds(run);
    if (run->stop <= STOP_RESTART)
      last_running = now;
    else if (now > last_running + GRACE)
      return false;
    enforce_limits(run, observer);
    deliver_messages(run, observer);
    if (now > last_progress + PROGRESS_INTERVAL) {
      deliver_progress(run, observer);
      last_progress = now;
    }
  }
}

static json_t *history_json(const Run *run) {
  json_t *points = json_array();
  VEC_EACH (point, run->history)
    json_array_append_new(points, json_pack("{sf sf sf sI}", "seconds", point->seconds, "cost",
                                            point->best_cost, "bound", point->lower_bound, "errors",
                                            (json_int_t)point->errors));
  return points;
}

static Outcome collect(Run *run) {
  bool locked = lock_briefly(run);
  Outcome outcome = {.error = run->error};
  run->write = NULL;
  if (run->error)
    outcome.error_message = duplicate_string(run->error_message);
  else if (run->result.fields) {
    outcome.result = run->result;
    run->result = (Result){0};
    if (run->written.count) {
      text_add(&run->written, outcome.result.text);
      free(outcome.result.text);
      outcome.result.text = text_take(&run->written);
    }
    if (run->options.report && run->history.count)
      json_object_set_new(outcome.result.fields, "progress", history_json(run));
    if (json_is_null(json_object_get(outcome.result.fields, "status")))
      json_object_set_new(outcome.result.fields, "status", json_string(run_stop_status(run)));
  } else {
    outcome.error = run->stop == STOP_MEMORY ? LAKATOS_NO_MEMORY : LAKATOS_STOPPED;
    outcome.error_message = format_string("stopped before any result: %s", run_stop_status(run));
  }
  if (locked)
    pthread_mutex_unlock(&run->lock);
  return outcome;
}

static void note_stop(const Run *run, const Observer *observer) {
  const char *activity = run->activity;
  char note[256];
  snprintf(note, sizeof note, "%s%s%s", STOP_NOTES[run->stop], activity ? "; it was still " : "",
           activity ? activity : "");
  observer->on_message(observer->message_data, LAKATOS_NOTE, note);
}

Outcome supervise(Run *run, Observer *observer, Command command, const char *const *arguments) {
  Work *work = NEW(Work, 1);
  *work = (Work){.run = run, .command = command, .owners = 2};
  for (; *arguments; arguments++)
    VEC_PUSH(work->arguments, duplicate_string(*arguments));
  VEC_PUSH(work->arguments, NULL);
  sem_init(&work->done, 0, 0);
  if (observer->cancelled)
    run_stop(run, STOP_INTERRUPTED);

  pthread_t thread;
  if (!thread_start(&thread, perform, work)) {
    run_fail(run, LAKATOS_NO_MEMORY, "out of memory: no thread could be started");
    work->owners--;
  } else if (watch(work, observer))
    pthread_join(thread, NULL);
  else
    pthread_detach(thread);

  deliver_messages(run, observer);
  Outcome outcome = collect(run);
  if (outcome.result.fields && run_stopped(run) && observer->on_message)
    note_stop(run, observer);
  observer->cancelled = false;
  release(work);
  return outcome;
}
