#include "verify/checker.h"

#include "runtime/trials.h"
#include "verify/implied_errors.h"
#include "verify/support.h"

/* What a check may take once the run has stopped. */
static const double LAST_SECONDS = 0.25;
/* The search remembers the background's answers and Prolog does not, so a program that is slow
 * there need not be looping. */
enum { PATIENCE = 50 };

typedef struct {
  const Task *task;
  const Program *program;
  const Clauses *clauses;
  const Labelled *examples;
  bool counts_implied;
} Recount;

static void list_atoms(const Examples *examples, Numbers *atoms) {
  VEC_EACH (example, *examples)
    for (uint32_t n = 0; n < example->weight; n++)
      VEC_PUSH(*atoms, example->atom);
}

Labelled task_labelled(const Task *task) {
  Labelled examples = {0};
  VEC_EACH (target, task->targets) {
    list_atoms(&target->positives, &examples.positives);
    list_atoms(&target->negatives, &examples.negatives);
  }
  return examples;
}

static bool count_patiently(Judge *judge, const Labelled *examples, Verdicts *verdicts) {
  /* A tabled predicate of the background may have answered without the program. */
  CallEnd end;
  prolog_prove(judge->prolog, term_atom(judge->terms, "abolish_all_tables"), INT32_MAX, &end, NULL);
  if (!judge_examples(judge, examples, verdicts) || !verdicts->unfinished)
    return !run_stopped(judge->run);
  judge->inferences = (long)PATIENCE * JUDGE_INFERENCES;
  prolog_prove(judge->prolog, verdicts->first_unfinished, judge->inferences, &end, NULL);
  if (end == CALL_FINISHED)
    return judge_examples(judge, examples, verdicts);
  judge->inferences = 0;
  return !run_stopped(judge->run);
}

/* The examples are older than the trial, so their numbers as terms hold in its parent too. */
static json_t *check_json(const ProgramCheck *check) {
  const Verdicts *verdicts = &check->verdicts;
  json_t *fields = allocated(json_pack(
      "{sI sI sI sI ss}", "fn", (json_int_t)verdicts->counts.fn, "fp",
      (json_int_t)verdicts->counts.fp, "unfinished", (json_int_t)verdicts->unfinished, "first",
      (json_int_t)verdicts->first_unfinished, "cause", text_string(&verdicts->cause)));
  field_add(fields, "implied_fp", verdicts->implied_fp);
  field_add(fields, "implied_unfinished", verdicts->implied_unfinished);
  for (size_t i = 0; i < MISTAKES_KEPT; i++)
    field_append(fields, "missed", json_integer(verdicts->missed[i]));
  VEC_EACH (violation, check->violations)
    field_append(
        fields, "violations",
        json_pack("{sI ss}", "clause", (json_int_t)violation->clause, "reason", violation->reason));
  return fields;
}

static void take_verdicts(const json_t *fields, const Labelled *examples, ProgramCheck *check) {
  long fn = field_integer(fields, "fn"), fp = field_integer(fields, "fp");
  Verdicts *verdicts = &check->verdicts;
  verdicts->counts = (Confusion){(long)examples->positives.count - fn, fn,
                                 (long)examples->negatives.count - fp, fp};
  verdicts->implied_fp = field_integer(fields, "implied_fp");
  verdicts->implied_unfinished = field_integer(fields, "implied_unfinished");
  verdicts->unfinished = field_integer(fields, "unfinished");
  verdicts->first_unfinished = (Term)field_integer(fields, "first");
  text_add(&verdicts->cause, field_text(fields, "cause"));
  JSON_EACH (example, json_object_get(fields, "missed"))
    verdicts->missed[example_index] = (Term)json_integer_value(example);
  JSON_EACH (violation, json_object_get(fields, "violations"))
    VEC_PUSH(check->violations, (Violation){(size_t)field_integer(violation, "clause"),
                                            duplicate_string(field_text(violation, "reason"))});
}

/* Loads the program into the task's own Prolog. False if the run failed or was stopped. */
static bool recount(const Recount *job, ProgramCheck *check) {
  Source printed = {.path = "the learned program"};
  write_program(&printed.text, job->task->terms, job->program);
  Judge judge;
  if (judge_take_over(&judge, job->task, &printed) &&
      count_patiently(&judge, job->examples, &check->verdicts) &&
      (!job->counts_implied || judge_implied(&judge, job->task, &check->verdicts)))
    find_unsupported(&judge, job->task, job->clauses, job->examples, &check->violations);
  VEC_FREE(printed.text);
  VEC_FREE(judge.clauses);
  return !run_stopped(job->task->run);
}

static void publish_recount(Run *run, void *job) {
  ProgramCheck check = {0};
  if (recount(job, &check))
    run_publish(run, (Result){duplicate_string(""), check_json(&check), true});
}

static void count_in_trial(Recount *job, ProgramCheck *check) {
  Run *run = job->task->run;
  Trial trial = {publish_recount, job, .threads = 1};
  trial_run(run, &trial);
  if (!trial.outcome.result.fields && run_stopped(run) && run->stop < STOP_MEMORY) {
    outcome_free(&trial.outcome);
    trial = (Trial){publish_recount, job, LAST_SECONDS, 1, .outlasts_stop = true};
    trial_run(run, &trial);
  }
  const WorkOutcome *outcome = &trial.outcome;
  bool failed = outcome->error && outcome->error != LAKATOS_STOPPED;
  check->counting = outcome->result.fields ? COUNTS_KNOWN
                    : failed               ? COUNTS_FAILED
                                           : COUNTS_TIMED_OUT;
  if (check->counting == COUNTS_KNOWN)
    take_verdicts(outcome->result.fields, job->examples, check);
  else if (failed)
    text_add(&check->verdicts.cause, outcome->error_message);
  outcome_free(&trial.outcome);
}

/* A fork takes a tenth of the time of a small task, so the last use of its Prolog does without. */
static void count_in_prolog(Recount *job, CheckKind kind, ProgramCheck *check) {
  if (kind == CHECK_LAST && !run_stopped(job->task->run) && recount(job, check)) {
    check->counting = COUNTS_KNOWN;
    return;
  }
  program_check_free(check);
  count_in_trial(job, check);
}

ProgramCheck check_program(const Task *task, const Program *program, const Labelled *examples,
                           CheckKind kind) {
  ProgramCheck check = {0};
  Clauses clauses = {0};
  VEC_EACH (clause, program->clauses)
    VEC_PUSH(clauses, (Clause){.term = clause_to_term(task->terms, clause)});
  find_violations(task, &clauses, &check.violations);
  if (!check.violations.count && (task->prolog || kind == CHECK_AND_COUNT))
    count_in_prolog(&(Recount){task, program, &clauses, examples, true}, kind, &check);
  VEC_FREE(clauses);
  return check;
}

ProgramCheck check_model(const Task *task, const Program *program, const Program *tests,
                         const Labelled *examples) {
  ProgramCheck check = {0};
  count_in_trial(&(Recount){task, program, &(Clauses){0}, examples, false}, &check);
  Task unconstrained = *task;
  unconstrained.constraints = NULL;
  VEC_EACH (test, tests->clauses) {
    Clause alone = {.term = clause_to_term(task->terms, test)};
    size_t known = check.violations.count;
    find_violations(&unconstrained, &(Clauses){&alone, 1, 1}, &check.violations);
    for (; known < check.violations.count; known++)
      check.violations.items[known].clause = (size_t)(test - tests->clauses.items);
  }
  return check;
}

typedef struct {
  const Task *task;
  const char *program;
} AnswersJob;

/* Publishes two digits for each example: whether it is proved, and how the call ends. */
static void publish_answers(Run *run, void *context) {
  const AnswersJob *job = context;
  Source source = {.path = "the learned program"};
  text_add(&source.text, job->program);
  Labelled examples = task_labelled(job->task);
  VEC_APPEND(examples.positives, examples.negatives.items, examples.negatives.count);
  Judge judge;
  Text answers = {0};
  if (!judge_take_over(&judge, job->task, &source))
    return;
  VEC_EACH (example, examples.positives) {
    CallEnd end;
    bool proved =
        prolog_prove(judge.prolog, *example, (long)PATIENCE * JUDGE_INFERENCES, &end, NULL);
    text_printf(&answers, "%d%d", proved, end);
  }
  if (!run_stopped(run))
    run_publish(run, (Result){text_take(&answers), json_object(), true});
}

bool check_same_answers(const Task *task, const char *program, const char *other) {
  Trial first = {publish_answers, &(AnswersJob){task, program}, .threads = 1};
  Trial second = {publish_answers, &(AnswersJob){task, other}, .threads = 1};
  trial_run(task->run, &first);
  trial_run(task->run, &second);
  const Result *before = &first.outcome.result, *after = &second.outcome.result;
  bool same = before->fields && after->fields && !strcmp(before->text, after->text);
  outcome_free(&first.outcome);
  outcome_free(&second.outcome);
  return same;
}

void program_check_free(ProgramCheck *check) {
  violations_free(&check->violations);
  VEC_FREE(check->verdicts.cause);
}
