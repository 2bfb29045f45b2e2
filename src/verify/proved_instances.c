#include "verify/proved_instances.h"

#include "logic/write.h"
#include "runtime/trials.h"
#include "source/examples.h"
#include "verify/judge.h"

typedef struct {
  const Task *task;
  const Program *program;
  const Numbers *examples;
  size_t most;
} InstanceJob;

/* As clauses instance(Index, Atom), since a trial's new terms mean nothing to its parent. */
static void write_instances(const InstanceJob *job, const Judge *judge, size_t index, Text *text) {
  enum { MOST_SYMBOLS = 1000000 };
  Terms *terms = judge->terms;
  Term goal = blanks_as_variables(terms, job->examples->items[index]);
  FactTable answers = {.name = term_name(terms, goal), .arity = term_arity(terms, goal)};
  prolog_call(judge->prolog, term_args(terms, goal),
              (CallLimits){JUDGE_INFERENCES, job->most, MOST_SYMBOLS}, &answers, NULL);
  for (size_t row = 0; row < answers.count; row++) {
    text_printf(text, "instance(%zu,", index);
    write_term(text, terms,
               term_compound(terms, answers.name, fact_table_row(&answers, row), answers.arity));
    text_add(text, ").\n");
  }
  VEC_FREE(answers.cells);
}

static void publish_instances(Run *run, void *data) {
  const InstanceJob *job = data;
  Source printed = {.path = "the learned program"};
  write_program(&printed.text, job->task->terms, job->program);
  Judge judge;
  if (!judge_take_over(&judge, job->task, &printed))
    return;
  Text text = {0};
  for (size_t i = 0; i < job->examples->count; i++)
    write_instances(job, &judge, i, &text);
  run_publish(run, (Result){text_take(&text), json_object(), true});
}

ProvedInstances find_proved_instances(const Task *task, const Program *program,
                                      const Numbers *examples, size_t most) {
  Terms *terms = task->terms;
  Trial trial = {publish_instances, &(InstanceJob){task, program, examples, most}, .threads = 1};
  trial_run(task->run, &trial);
  Text text = {0};
  text_add(&text, trial.outcome.result.fields ? trial.outcome.result.text : "");
  Clauses clauses = {0};
  prolog_read_text(task->run, terms, "the learned program's answers", &text, &clauses);
  ProvedInstances instances = {0};
  VEC_EACH (clause, clauses) {
    const Term *args = term_args(terms, clause->term);
    VEC_PUSH(instances, (ProvedInstance){(size_t)term_node(terms, args[0])->integer,
                                         with_unknown_values(terms, args[1])});
  }
  VEC_FREE(clauses);
  VEC_FREE(text);
  outcome_free(&trial.outcome);
  return instances;
}
