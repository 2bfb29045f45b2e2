#include "verify/bias_verdict.h"

#include "bias/constraints.h"
#include "runtime/file.h"
#include "runtime/trials.h"
#include "source/background.h"
#include "source/popper/higher_order_forms.h"
#include "source/readers.h"
#include "source/typed_values.h"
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
  if (!task->bias || !task_declare(task) || !declare_higher_order(task))
    return NULL;
  task->constraints = constraints_new(task);
  return task;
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

/* Only a bias that may have the declarations is grounded, as this has no limit of its own. */
static bool may_imply_negatives(Run *run, const char *path) {
  Text text = {0};
  bool may = file_read(run, path, &text) &&
             (strstr(text_string(&text), "functional") ||
              strstr(text_string(&text), "closed_world") || strstr(text_string(&text), "#include"));
  VEC_FREE(text);
  return may;
}

static Numbers atoms_of_targets(const Task *task, const Numbers *atoms) {
  Numbers own = {0};
  VEC_EACH (atom, *atoms) {
    const Signature *signature =
        task_signature(task, term_name(task->terms, *atom), term_arity(task->terms, *atom));
    if (signature && signature->in_head)
      VEC_PUSH(own, *atom);
  }
  return own;
}

const Task *task_for_implied_negatives(const Judge *judge, const char *path,
                                       const Labelled *examples) {
  Run *run = judge->run;
  Question question = {judge, locate_bias(run, path)};
  if (!question.bias.path || question.bias.aleph || !may_imply_negatives(run, question.bias.path))
    return NULL;
  Task *task = read_declarations(run, &question);
  if (!task || !task_implies_negatives(task))
    return NULL;
  bool held_out = !file_exists_in(run, path, "bk.pl") && !run->options.bk_file;
  VEC_EACH (target, task->targets)
    if (target->implied && held_out)
      target->implied->closed_world = false;
  VEC_EACH (signature, task->signatures)
    if (!signature->numerical && !signature->in_head)
      task_find_definition(task, signature);
  Source source = {.path = (char *)path};
  Numbers positives = atoms_of_targets(task, &examples->positives),
          negatives = atoms_of_targets(task, &examples->negatives);
  return task_add_examples(task, &positives, true, &source) &&
                 task_add_examples(task, &negatives, false, &source) &&
                 find_typed_values(task, &source)
             ? task
             : NULL;
}
