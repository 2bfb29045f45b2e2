#include "eval/failed_calls.h"

#include "eval/sample_values.h"
#include "eval/solve.h"
#include "logic/write.h"
#include "source/background.h"
#include "source/unfold.h"

enum { MOST_WARNINGS = 5, MOST_NAMED = 5, LONGEST_TERM = 120 };
/* Predicate.failures has a second bit for each CallEnd, so many places up, once it has a warning.
 */
enum { WARNED_SHIFT = 4 };
/* database_try_calls() takes values from so many rows of each table, for so many nanoseconds. */
enum { TRIED_ROWS = 2000, WORK_PER_PREDICATE = 20000000 };

static void write_short(Text *text, const Terms *terms, Term term) {
  Text part = {0};
  /* As a clause, so that a variable that is passed twice has a name. */
  write_clause_parts(&part, terms, term, terms->nil, &term, 1);
  text_shorten(&part, LONGEST_TERM);
  text_add(text, text_string(&part));
  VEC_FREE(part);
}

static void write_cause(Text *text, const Task *task, CallLimits limits, CallReport report) {
  const Terms *terms = task->terms;
  if (report.undefined) {
    const Term *parts = term_args(terms, report.undefined);
    size_t arity = (size_t)term_node(terms, parts[1])->integer;
    text_add(text, "calls ");
    write_indicator(text, terms, parts[0], arity);
    text_add(text, ", which is not defined");
    task_suggest_predicate(task, term_string(terms, parts[0]), text);
  } else if (report.end == CALL_THREW) {
    text_add(text, "throws ");
    if (report.thrown)
      write_short(text, terms, report.thrown);
    else
      text_add(text, "an error");
  } else if (report.limit == LIMIT_ANSWERS)
    text_printf(text, "passes the limit of %zu answers", limits.answers);
  else if (report.limit == LIMIT_TERM)
    text_add(text, "has an answer that is past the limits of size, or is cyclic, a blob or a "
                   "constrained variable");
  else if (limits.inferences < call_inferences(task->run))
    text_printf(text, "passes the limit of %ld inferences, which is low because other calls loop",
                limits.inferences);
  else
    text_printf(text, "passes the limit of %ld inferences; --inferences sets it",
                limits.inferences);
}

/* The goals of a predicate that calls what is learned are asked one by one (passing.h). */
static void write_culprit(Text *text, const Database *database, const Predicate *predicate) {
  if (predicate == database->any_goal)
    text_add(text, "a helper of the learned rules");
  else
    write_signature(text, database->terms, &predicate->signature);
}

static char *describe(const Database *database, const Predicate *predicate, const Term *args,
                      CallLimits limits, CallReport report) {
  const Task *task = database->task;
  const Signature *signature = &predicate->signature;
  Text text = {0};
  write_culprit(&text, database, predicate);
  text_add(&text, " cannot be used on every value: ");
  Term goal = predicate == database->any_goal
                  ? args[1]
                  : term_compound(task->terms, signature->name, args, signature->arity);
  write_short(&text, task->terms, unfold_goal(task, goal));
  text_add(&text, " ");
  write_cause(&text, task, limits, report);
  return text_take(&text);
}

/* The learned program will define a target, and search/target_callers.h sees to rules that call
 * one. */
static bool misses_only_a_target(const Task *task, Term undefined) {
  if (!undefined)
    return false;
  const Term *parts = term_args(task->terms, undefined);
  const Signature *signature =
      task_signature(task, parts[0], (size_t)term_node(task->terms, parts[1])->integer);
  return signature && signature->in_head;
}

/* The parts of a term and the variable of a closure have no type, so a search may try a list where
 * the bias declares a number. That is nothing for the user to mend. */
static bool goes_against_types(const Terms *terms, const Predicate *predicate, const Term *args) {
  EACH_BIT (i, predicate->atomic_types)
    if (is_structure(terms, args[i]))
      return true;
  return false;
}

void note_failed_call(Database *database, Predicate *predicate, const Term *args, CallLimits limits,
                      CallReport report) {
  const Task *task = database->task;
  unsigned kind = 1U << report.end;
  if (report.end == CALL_FINISHED ||
      (database->predicates.items[predicate->id] != predicate && predicate != database->any_goal) ||
      misses_only_a_target(task, report.undefined))
    return;
  unsigned warned = goes_against_types(task->terms, predicate, args) ? 0 : kind << WARNED_SHIFT;
  if (atomic_fetch_or(&predicate->failures, kind | warned) & warned || !warned)
    return;
  char *message = describe(database, predicate, args, limits, report);
  pthread_mutex_lock(&database->lock);
  VEC_PUSH(database->failed_calls, (CallProblem){report.end, message});
  size_t count = database->failed_calls.count;
  pthread_mutex_unlock(&database->lock);
  if (count <= MOST_WARNINGS)
    run_warn(task->run, "%s: %s", task->background_path, message);
  else if (count == MOST_WARNINGS + 1)
    run_warn(task->run, "%s: calls of more predicates fail like that", task->background_path);
}

void inherit_failed_calls(Database *database, Database *earlier) {
  for (size_t id = 0; id < database->task->signatures.count; id++)
    database->predicates.items[id]->failures |= earlier->predicates.items[id]->failures;
  VEC_APPEND(database->failed_calls, earlier->failed_calls.items, earlier->failed_calls.count);
  earlier->failed_calls.count = 0;
  database->ran_out_of_steps |= earlier->ran_out_of_steps;
}

/* Tries each value as the one bound argument. */
static void try_position(Database *database, Predicate *predicate, size_t position,
                         const TypedValues *values) {
  const Signature *signature = &predicate->signature;
  long most = database_work(database) + WORK_PER_PREDICATE;
  Term args[MAX_ARITY];
  for (size_t i = 0; i < signature->arity; i++)
    args[i] = database->variables[i - (i > position)];
  VEC_EACH (value, *values)
    if (value->type == signature->types[position] && database_work(database) < most) {
      args[position] = value->value;
      database_call(database, predicate, args);
    }
}

void database_try_calls(Database *database) {
  const Task *task = database->task;
  TypedValues values = {0};
  if (task->prolog)
    add_task_values(&values, task, TRIED_ROWS, &(Random){0});
  for (size_t n = 0; n < task->signatures.count; n++) {
    Predicate *predicate = database->predicates.items[n];
    for (size_t i = 0; predicate->relation == &PROLOG_CALLS && i < predicate->signature.arity; i++)
      if (predicate_callable(predicate, (Mode)BIT(i)))
        try_position(database, predicate, i, &values);
  }
  VEC_FREE(values);
}

/* In the order of the bias, whichever thread came first. */
static void write_culprits(const Database *database, CallEnd end, const char *cause, Text *text) {
  size_t count = 0;
  size_t declared = database->task->signatures.count;
  for (size_t n = 0; n < declared + (database->any_goal != NULL); n++) {
    const Predicate *predicate = n < declared ? database->predicates.items[n] : database->any_goal;
    if (!(predicate->failures >> end & 1) || ++count > MOST_NAMED)
      continue;
    text_add(text, count > 1 ? ", " : text->count ? ", or of " : "with a call of ");
    write_culprit(text, database, predicate);
  }
  if (count > MOST_NAMED)
    text_printf(text, " and %zu more", count - MOST_NAMED);
  if (count)
    text_printf(text, " that %s", cause);
}

void write_failed_calls(const Database *database, Text *text) {
  write_culprits(database, CALL_THREW, "throws an error", text);
  write_culprits(database, CALL_EXCEEDED, "passes a limit", text);
  if (database->ran_out_of_steps)
    text_printf(text, "%sthat take over %d steps on an example", text->count ? ", and those " : "",
                MOST_STEPS);
}
