#include "verify/proved_instances.h"

#include "logic/write.h"
#include "prolog/hidden_answers.h"
#include "runtime/trials.h"
#include "source/examples.h"
#include "verify/judge.h"

typedef struct {
  const Task *task;
  const Program *program;
  const Numbers *examples;
  size_t most;
} InstanceJob;

/* As a clause instance(Index, Atom), since a trial's new terms mean nothing to its parent. */
static void write_instance(const Terms *terms, size_t index, Term atom, Text *text) {
  text_printf(text, "instance(%zu,", index);
  write_term(text, terms, atom);
  text_add(text, ").\n");
}

/* An answer with a delayed goal need not hold for an unknown value, so it is tried with those that
 * the goal speaks of. Returns how many hold. */
static size_t write_delayed_instances(const InstanceJob *job, const Judge *judge, size_t index,
                                      Term goal, Text *text) {
  size_t count = 0;
  LIST_EACH (answer, judge->terms, prolog_delayed_answers(judge->prolog, goal))
    if (count < job->most &&
        prolog_prove(judge->prolog, *answer, JUDGE_INFERENCES, &(CallEnd){0}, NULL)) {
      write_instance(judge->terms, index, *answer, text);
      count++;
    }
  return count;
}

static void write_instances(const InstanceJob *job, const Judge *judge, size_t index, Text *text) {
  enum { MOST_SYMBOLS = 1000000 };
  Terms *terms = judge->terms;
  Term goal = blanks_as_variables(terms, job->examples->items[index]);
  FactTable answers = {.name = term_name(terms, goal), .arity = term_arity(terms, goal)};
  CallReport report =
      prolog_call(judge->prolog, term_args(terms, goal),
                  (CallLimits){JUDGE_INFERENCES, job->most, MOST_SYMBOLS}, &answers, NULL);
  if (!report.dropped_a_goal || !write_delayed_instances(job, judge, index, goal, text))
    for (size_t row = 0; row < answers.count; row++)
      write_instance(
          terms, index,
          term_compound(terms, answers.name, fact_table_row(&answers, row), answers.arity), text);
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
