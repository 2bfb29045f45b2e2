#include "verify/bias_verdict.h"

#include "bias/bias.h"
#include "runtime/file.h"
#include "runtime/trials.h"
#include "source/readers.h"
#include "verify/membership.h"

/* A bias that computes for ever must not keep the scores from being printed. */
static const double MOST_SECONDS = 30;

typedef struct {
  const Judge *judge;
  TaskPlace bias; /* bias.pl, or Aleph's NAME.b */
} Question;

/* The folder of held-out examples has the bias of the task that it is in. */
static TaskPlace locate_bias(Run *run, const char *path) {
  TaskPlace examples = {0}, background = {0};
  if (run->options.bias_file)
    return (TaskPlace){duplicate_string(run->options.bias_file), false};
  if (examples_locate(run, path, &examples, &background) && background.aleph)
    return background;
  char *own = path_join(path, "bias.pl"), *above = path_join(path, "../bias.pl");
  return (TaskPlace){file_exists(run, own) ? own : file_exists(run, above) ? above : NULL, false};
}

/* Aleph's modes are directives of the background, which the judge has loaded. */
static Task *read_declarations(Run *run, const Question *question) {
  Task *task = NEW(Task, 1);
  *task = (Task){.run = run, .terms = question->judge->terms, .prolog = question->judge->prolog};
  if (question->bias.aleph)
    return task_read_again(run, question->bias.path, task);
  task->bias = bias_ground(run, task->terms, question->bias.path);
  return task->bias && task_declare(task) ? task : NULL;
}

static void answer(Run *run, void *data) {
  const Question *question = data;
  const Clauses *clauses = &question->judge->clauses;
  const Task *task = read_declarations(run, question);
  if (!task)
    return;
  Violations violations = {0};
  find_violations(task, clauses, &violations);
  json_t *fields = allocated(json_pack("{sb s[]}", "in_bias", !violations.count, "violations"));
  VEC_EACH (violation, violations) {
    json_t *line = violation->clause == WHOLE_PROGRAM
                       ? json_null()
                       : json_integer((json_int_t)clauses->items[violation->clause].line);
    field_append(fields, "violations",
                 json_pack("{so ss}", "line", line, "reason", violation->reason));
  }
  run_publish(run, (Result){duplicate_string(""), fields, true});
}

void add_bias_verdict(const Judge *judge, const char *path, json_t *fields) {
  json_object_update_new(fields, json_pack("{sn s[]}", "in_bias", "violations"));
  Question question = {judge, locate_bias(judge->run, path)};
  if (!question.bias.path)
    return;
  Trial trial = {answer, &question, MOST_SECONDS, .threads = 1};
  trial_run(judge->run, &trial);
  const WorkOutcome *outcome = &trial.outcome;
  if (outcome->result.fields) {
    field_copy(fields, outcome->result.fields, "in_bias");
    field_copy(fields, outcome->result.fields, "violations");
  } else if (!run_stopped(judge->run))
    run_warn(judge->run, "cannot tell whether the program is inside the bias: %s",
             outcome->error_message ? outcome->error_message : "it takes too long to read");
  outcome_free(&trial.outcome);
}
