#include "runtime/worker.h"

#include "runtime/processes.h"
#include "runtime/threads.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICK_MILLISECONDS = 5 };
static const double DEFAULT_MEMORY_SHARE = 0.8;
/* Measuring other processes is slow on a busy machine, and gets at most this share of the time. */
static const double MEASURING_SHARE = 0.02;

typedef struct {
  Run *run;
  WorkFunction work;
  void *data;
  double memory_limit, next_measurement;
} WorkerState;

/* Held while the watching thread allocates. A child that was forked meanwhile would find a
 * sanitizer's allocator locked for ever. */
static pthread_mutex_t fork_lock = PTHREAD_MUTEX_INITIALIZER;
static Run *signalled_run;

pid_t worker_fork(void) {
  pthread_mutex_lock(&fork_lock);
  pid_t child = fork();
  pthread_mutex_unlock(&fork_lock);
  return child;
}

/* Holding the lock, so that no trial starts after the last one has been killed. */
static _Noreturn void end_worker(const Run *run) {
  int code = WORKER_EXIT + (int)run->stop;
  pthread_mutex_lock(&fork_lock);
  end_children((ProcessIds){0});
  channel_signal(run->channel, SENT_END, W_EXITCODE(code, 0));
  _exit(code);
}

static void *perform(void *data) {
  const WorkerState *worker = data;
  worker->work(worker->run, worker->data);
  end_worker(worker->run);
}

static bool is_over_memory_limit(WorkerState *worker) {
  const Run *run = worker->run;
  if (worker->memory_limit == 0)
    worker->memory_limit = run->options.memory ? (double)run->options.memory * (1 << 20)
                                               : DEFAULT_MEMORY_SHARE * available_memory("");
  double start = clock_seconds();
  if (start < worker->next_measurement)
    return own_memory() > worker->memory_limit;
  bool over = family_memory(worker->memory_limit) > worker->memory_limit;
  worker->next_measurement = start + (clock_seconds() - start) / MEASURING_SHARE;
  return over;
}

static void enforce_limits(WorkerState *worker) {
  Run *run = worker->run;
  run_check_time(run);
  if (!run->is_trial && is_over_memory_limit(worker))
    run_stop(run, STOP_MEMORY);
}

/* Waits for one tick. False once nobody is left to take the result. */
static bool listen_to_parent(Run *run, pid_t parent) {
  Message message;
  if (!channel_ready(run->channel, TICK_MILLISECONDS))
    return getppid() == parent;
  pthread_mutex_lock(&fork_lock);
  bool heard = channel_receive(run->channel, &message);
  if (heard) {
    run_stop(run, (Stop)message.number);
    free(message.bytes);
  }
  pthread_mutex_unlock(&fork_lock);
  return heard;
}

static void interrupt(int signal_number) {
  (void)signal_number;
  run_stop(signalled_run, STOP_INTERRUPTED);
}

void worker_run(Run *run, WorkFunction work, void *data) {
  WorkerState worker = {run, work, data, 0, 0};
  pid_t parent = getppid();
  adopt_orphans();
  signalled_run = run;
  signal(SIGINT, interrupt);
  signal(SIGTERM, interrupt);
  if (!thread_start(&(pthread_t){0}, perform, &worker))
    out_of_memory();
  for (double last_running = clock_seconds(); listen_to_parent(run, parent);) {
    if (run->stop <= STOP_RESTART)
      last_running = clock_seconds();
    else if (clock_seconds() > last_running + run->grace)
      break;
    pthread_mutex_lock(&fork_lock);
    enforce_limits(&worker);
    pthread_mutex_unlock(&fork_lock);
  }
  end_worker(run);
}
