/* The commands that serve both tasks and tables. */
#include "api/handle.h"

#include "api/cross_validation.h"
#include "api/report.h"
#include "explain/diagnosis.h"
#include "model/table_commands.h"
#include "report/clause_json.h"
#include "report/solution.h"
#include "rewrite/compress/compress.h"

static const double DEFAULT_TIMEOUT = 60;

static void on_better_program(const Search *search) {
  publish_solution(search);
  reserve_for_diagnosis(search);
}

static void learn_task(Run *run, const char *path) {
  Task *task = task_read(run, path);
  RUN_TIME(run, load, 0);
  if (task) {
    Search search;
    search_run(&search, task, on_better_program);
    diagnose(&search, path);
    search_free(&search);
  }
  task_free(task);
}

static void learn(Run *run, const char *const *arguments) {
  if (is_table_path(run, arguments[0])) {
    table_learn(run, arguments[0]);
    return;
  }
  publish_nothing(run);
  (run->options.folds ? cross_validate_task : learn_task)(run, arguments[0]);
  if (run->options.stats && !run->error)
    note_stats(run);
  if (run->options.compress)
    compress_result(run, clause_json);
}

lakatos_result_t *lakatos_learn(lakatos_t *handle, const char *path) {
  lakatos_result_t *result =
      handle_run(handle, learn, (const char *[]){path, NULL}, DEFAULT_TIMEOUT);
  return with_report(handle, result, path, NULL);
}
