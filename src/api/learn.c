/* The commands that serve both tasks and tables. */
#include "api/handle.h"

#include "base/file.h"

static const double DEFAULT_TIMEOUT = 60;

static void learn(Run *run, const char *const *arguments) {
  run_bad_input(run, arguments[0], 0, "not a task folder or a table");
}

lakatos_result_t *lakatos_learn(lakatos_t *handle, const char *path) {
  return handle_run(handle, learn, (const char *[]){path, NULL}, DEFAULT_TIMEOUT);
}
