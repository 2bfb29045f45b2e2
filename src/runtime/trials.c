#include "runtime/trials.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICK_MILLISECONDS = 5 };
/* A stuck trial must be gone while its parent still has time to use the result. */
static const double TRIAL_GRACE = WINDING_UP_SECONDS / 2;
/* A trial ends itself once its grace is over. If it has not this much later, its parent does. */
static const double KILL_DELAY = WINDING_UP_SECONDS / 4;

typedef struct {
  Trial *trial;
  pid_t process;
  int channel;
  bool told_to_stop, killed;
  double stops_at, grace; /* the former in its parent's run_seconds() */
} RunningTrial;

static Stop stop_for_trials(const Run *run) {
  Stop stop = run->stop;
  return stop <= STOP_RESTART ? STOP_TIMEOUT : stop;
}

static double time_limit(const Run *run, const Trial *trial) {
  return fmin(trial->seconds > 0 ? trial->seconds : INFINITY,
              trial->outlasts_stop ? INFINITY : run_seconds_left(run));
}

void run_extend_grace(Run *run, double seconds) {
  run->grace = fmax(run->grace, seconds);
  if (run->is_trial)
    run_send(run, SENT_GRACE, (int)(1000 * run->grace), NULL, 0);
}

static void perform(Run *run, void *data) {
  const Trial *trial = data;
  trial->work(run, trial->data);
  run_send(run, SENT_STATS, 0, &run->stats, sizeof run->stats);
}

static _Noreturn void become_trial(Run *run, Trial *trial, int channel) {
  double limit = time_limit(run, trial);
  close(run->channel);
  run_reset(run);
  run->channel = channel;
  run->is_trial = true;
  run->grace = TRIAL_GRACE;
  run->options.threads = trial->threads ? trial->threads : run->options.threads;
  run->options.timeout = 0;
  run_limit_time(run, limit);
  worker_run(run, perform, trial);
}

static bool start(Run *run, RunningTrial *running) {
  Trial *trial = running->trial;
  int ends[2] = {-1, -1};
  trial->outcome = (WorkOutcome){0};
  if (trial->outlasts_stop)
    run_extend_grace(run, run->grace + trial->seconds);
  else if (run_stopped(run)) {
    outcome_settle(&trial->outcome, W_EXITCODE(WORKER_EXIT + stop_for_trials(run), 0));
    return false;
  }
  running->process = channel_open(ends) ? worker_fork() : -1;
  if (running->process < 0)
    outcome_fail(&trial->outcome, LAKATOS_SYSTEM, "cannot start a process: %s", strerror(errno));
  if (running->process <= 0)
    close(ends[0]);
  if (!running->process)
    become_trial(run, trial, ends[1]);
  close(ends[1]);
  running->channel = ends[0];
  running->stops_at = run_seconds(run) + time_limit(run, trial);
  return running->process > 0;
}

static void add_stats(Run *run, const Stats *stats) {
  for (size_t i = 0; i < COUNT_OF(stats->pruned); i++)
    RUN_COUNT(run, pruned[i], stats->pruned[i]);
#define COUNTER(field, label) RUN_COUNT(run, field, stats->field);
#define TIMER(field, label) COUNTER(field##_microseconds, label)
#include "runtime/stats.def"
}

static void pass_on(Run *run, RunningTrial *running, const Message *message) {
  const Trial *trial = running->trial;
  if (message->kind == SENT_GRACE) {
    running->grace = message->number / 1000.0;
    run_extend_grace(run, running->grace + TRIAL_GRACE);
  } else if (message->kind == SENT_STATS)
    add_stats(run, (const Stats *)message->bytes);
  else if (message->kind == SENT_OUTPUT && trial->take_output)
    trial->take_output(trial->data, message->bytes, message->length);
  else if (message->kind == SENT_SAVE || (message->kind == SENT_MESSAGE && trial->speaks))
    run_send(run, message->kind, message->number, message->bytes, message->length);
  else if (message->kind == SENT_PROGRESS && trial->publishes) {
    const lakatos_progress_t *point = (const lakatos_progress_t *)message->bytes;
    run_progress(run, point->best_cost, point->lower_bound, point->errors);
    run_estimate(run, (ProofEstimate){point->share_done, point->seconds_left});
  } else if (message->kind == SENT_RESULT && trial->publishes)
    run_publish(run, (Result){duplicate_string(trial->outcome.next_text),
                              allocated(json_loads(message->bytes, JSON_ALLOW_NUL, NULL)),
                              message->number});
}

/* False once the trial has ended. */
static bool receive(Run *run, RunningTrial *running) {
  Message message;
  if (channel_receive(running->channel, &message)) {
    pass_on(run, running, &message);
    outcome_take(&running->trial->outcome, &message);
    if (message.kind != SENT_END)
      return true;
  } else if (errno == ENOMEM)
    out_of_memory();
  int status = -1;
  close(running->channel);
  TEMP_FAILURE_RETRY(waitpid(running->process, &status, 0));
  if (running->killed && WIFSIGNALED(status))
    status = W_EXITCODE(WORKER_EXIT + stop_for_trials(run), 0);
  outcome_settle(&running->trial->outcome, status);
  return false;
}

static void pass_stop(const Run *run, RunningTrial *running) {
  if (!run_stopped(run) || running->told_to_stop || running->trial->outlasts_stop)
    return;
  channel_signal(running->channel, SENT_STOP, stop_for_trials(run));
  running->told_to_stop = true;
  running->stops_at = fmin(running->stops_at, run_seconds(run));
}

/* The thread that watches a trial's limits may itself be stuck, or may never have started. */
static void kill_if_overdue(const Run *run, RunningTrial *running) {
  if (!running->killed && run_seconds(run) > running->stops_at + running->grace + KILL_DELAY)
    running->killed = !kill(running->process, SIGKILL);
}

void trials_run(Run *run, Trial *trials, size_t count, size_t at_once) {
  assert(at_once > 0);
  RunningTrial *running = NEW(RunningTrial, at_once);
  struct pollfd *channels = NEW(struct pollfd, at_once);
  for (size_t next = 0, active = 0; next < count || active;) {
    while (next < count && active < at_once) {
      running[active] = (RunningTrial){.trial = &trials[next++], .grace = TRIAL_GRACE};
      active += start(run, &running[active]);
    }
    for (size_t i = 0; i < active; i++) {
      pass_stop(run, &running[i]);
      channels[i] = (struct pollfd){running[i].channel, POLLIN, 0};
    }
    poll(channels, active, active ? TICK_MILLISECONDS : 0);
    for (size_t i = active; i--;)
      if (!channels[i].revents)
        kill_if_overdue(run, &running[i]);
      else if (!receive(run, &running[i]))
        running[i] = running[--active];
  }
  free(running);
  free(channels);
}

void trial_pass_error(Run *run, const Trial *trial) {
  const WorkOutcome *outcome = &trial->outcome;
  if (outcome->stop == STOP_MEMORY)
    run_stop(run, STOP_MEMORY);
  else if (outcome->error && outcome->error != LAKATOS_STOPPED)
    run_fail(run, outcome->error, "%s", (char *)allocated(outcome->error_message));
}
