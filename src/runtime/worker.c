#include "runtime/worker.h"

#include "runtime/processes.h"
#include "runtime/threads.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICK_MILLISECONDS = 5 };
/* Measuring other processes is slow on a busy machine, and gets at most this share of the time. */
static const double MEASURING_SHARE = 0.02;

typedef struct {
  Run *run;
  pid_t parent;
  double memory_limit, next_measurement;
} WorkerState;

/* Held while the watching thread allocates. A child that was forked meanwhile would find a
 * sanitizer's allocator locked for ever. */
static pthread_mutex_t fork_lock = PTHREAD_MUTEX_INITIALIZER;
static Run *signalled_run;

pid_t worker_fork(void) {
  threads_await_started();
  pthread_mutex_lock(&fork_lock);
  pid_t child = fork();
  pthread_mutex_unlock(&fork_lock);
  return child;
}

/* Holding the lock, so that no trial starts after the last one has been killed. */
static _Noreturn void end_worker(Run *run) {
  int code = WORKER_EXIT + (int)run->stop;
  pthread_mutex_lock(&fork_lock);
  end_children((ProcessIds){0});
  if (run->on_tick)
    run->on_tick(run, true);
  channel_signal(run->channel, SENT_END, W_EXITCODE(code, 0));
  _exit(code);
}

static bool is_over_memory_limit(WorkerState *worker) {
  const Run *run = worker->run;
  if (worker->memory_limit == 0)
    worker->memory_limit =
        run->options.memory ? (double)run->options.memory * (1 << 20) : default_memory_limit();
  double start = clock_seconds();
  if (start < worker->next_measurement)
    return own_memory() > worker->memory_limit;
  bool over = family_memory(worker->memory_limit) > worker->memory_limit;
  worker->next_measurement = start + (clock_seconds() - start) / MEASURING_SHARE;
  return over;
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
  /* NOLINTNEXTLINE(bugprone-signal-handler): it only uses atomics. */
  run_stop(signalled_run, STOP_INTERRUPTED);
}

static void *watch(void *data) {
  WorkerState *worker = data;
  Run *run = worker->run;
  for (double last_running = clock_seconds();;) {
    if (!listen_to_parent(run, worker->parent)) {
      run->stop = STOP_ERROR;
      break;
    }
    if (run->stop <= STOP_RESTART)
      last_running = clock_seconds();
    else if (clock_seconds() > last_running + run->grace)
      break;
    run_check_time(run);
    pthread_mutex_lock(&fork_lock);
    if (!run->is_trial && is_over_memory_limit(worker))
      run_stop(run, STOP_MEMORY);
    if (run->on_tick)
      run->on_tick(run, false);
    pthread_mutex_unlock(&fork_lock);
  }
  end_worker(run);
}

/* The first thread's stack grows on demand, up to this limit. */
static void allow_deep_recursion(void) {
  struct rlimit limit;
  if (!getrlimit(RLIMIT_STACK, &limit) && limit.rlim_cur < STACK_BYTES)
    setrlimit(RLIMIT_STACK, &(struct rlimit){MIN(STACK_BYTES, limit.rlim_max), limit.rlim_max});
}

void worker_run(Run *run, WorkFunction work, void *data) {
  WorkerState worker = {.run = run, .parent = getppid()};
  adopt_orphans();
  allow_deep_recursion();
  signalled_run = run;
  signal(SIGINT, interrupt);
  signal(SIGTERM, interrupt);
  if (!thread_start(&(pthread_t){0}, watch, &worker))
    out_of_memory();
  work(run, data);
  end_worker(run);
}
