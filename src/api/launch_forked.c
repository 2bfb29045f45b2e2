/* For a program that has the engine, and runs one command at a time. */
#include "api/launch.h"

#include "api/commands.h"
#include "runtime/processes.h"
#include "runtime/worker.h"

#include <errno.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t worker;
/* A shell leaves some to the program that it becomes, as for `> >(tee log)`. */
static ProcessIds earlier_children;

int launch_worker(int directory, WorkOutcome *outcome) {
  int ends[2] = {-1, -1};
  earlier_children = list_children();
  adopt_orphans();
  worker = channel_open(ends) ? worker_fork() : -1;
  if (worker < 0)
    outcome_fail(outcome, LAKATOS_SYSTEM, "cannot start a process: %s", strerror(errno));
  if (worker <= 0)
    close(ends[0]);
  if (!worker) {
    if (!fchdir(directory))
      close(directory);
    /* A background may run other programs, which must not write into the result. */
    dup2(STDERR_FILENO, STDOUT_FILENO);
    serve_request(ends[1]);
  }
  close(ends[1]);
  return worker < 0 ? -1 : ends[0];
}

int launch_finish(int channel, int reported) {
  close(channel);
  TEMP_FAILURE_RETRY(waitpid(worker, &reported, 0));
  end_children(earlier_children);
  VEC_FREE(earlier_children);
  return reported;
}
