/* A bias: its words, clingo's messages, its declarations and its constraints. */
#include "harness.h"

#include "bias/task.h"

void fuzz(Run *run, const Text *input) {
  static const char BACKGROUND[] = "p(a,b). q(b).", EXAMPLES[] = "pos(f(a)). neg(f(b)).";
  if (strstr(input->items, "#include"))
    return;
  provide(run, "task/bias.pl", input->items, input->count);
  provide(run, "task/bk.pl", BACKGROUND, strlen(BACKGROUND));
  provide(run, "task/exs.pl", EXAMPLES, strlen(EXAMPLES));
  Task *task = task_read(run, "task");
  REQUIRE(!task == !!run->error);
  task_free(task);
}
