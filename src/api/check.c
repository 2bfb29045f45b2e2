/* lakatos check: a task or a database, without learning. */
#include "api/commands.h"

#include "bias/bias.h"
#include "explain/task_survey.h"
#include "report/plain_text.h"
#include "source/database/relational.h"

static void publish_bias(const Task *task, const char *path) {
  if (!task->bias) {
    run_bad_input(task->run, path, 0, "--suggest-bias is for a folder with bk.pl and exs.pl");
    return;
  }
  const char *bias = text_string(&task->bias->text);
  run_publish(task->run,
              (Result){duplicate_string(bias), allocated(json_pack("{ss}", "bias", bias)), true});
}

static void publish_survey(Task *task) {
  json_t *survey = task_survey(task);
  if (!survey)
    return;
  Text text = {0};
  write_survey(&text, survey);
  run_publish(task->run, (Result){text_take(&text), survey, true});
}

static void check_database(Run *run, const char *path) {
  const RelationalDatabase *database = database_inspect(run, path);
  if (!database)
    return;
  json_t *survey = database_survey(database);
  Text text = {0};
  write_database_survey(&text, survey);
  run_publish(run, (Result){text_take(&text), survey, true});
}

void command_check(Run *run, const char *const *arguments) {
  if (is_database_path(run, arguments[0])) {
    check_database(run, arguments[0]);
    return;
  }
  Task *task = task_read(run, arguments[0]);
  if (task && run->options.suggest_bias)
    publish_bias(task, arguments[0]);
  else if (task)
    publish_survey(task);
}
