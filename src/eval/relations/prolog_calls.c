/* Predicates with rules in the background. The native interpreter answers where it can, and
 * SWI-Prolog otherwise. */
#include "eval/database.h"
#include "prolog/fast/interpreter.h"

/* A call with more answers, or a larger one, counts as unfinished. */
enum { MOST_ANSWERS = 200000, MOST_SYMBOLS = 1000000 };
/* Nanoseconds, roughly. */
enum { NATIVE_INFERENCE = 40, PROLOG_CALL = 2500, PROLOG_INFERENCE = 70, PROLOG_ANSWER = 400 };

static NativePredicate *native_of(Database *database, Predicate *predicate) {
  const Signature *signature = &predicate->signature;
  if (!predicate->native)
    predicate->native = interpreter_find(database->interpreter, signature->name, signature->arity);
  return predicate->native;
}

static bool compute(const Call *call, FactTable *rows, long *work) {
  Database *database = call->database;
  CallReport report = interpreter_call(native_of(database, call->predicate), call->args, rows);
  *work += NATIVE_INFERENCE * report.inferences;
  if (report.end == CALL_FINISHED)
    return true;
  Mode mode = 0;
  for (size_t i = 0; i < rows->arity; i++)
    mode |= (Mode)(term_kind(database->terms, call->args[i]) != TERM_VARIABLE) << i;
  CallLimits limits = {call->predicate->modes[mode].inferences, MOST_ANSWERS, MOST_SYMBOLS};
  report = prolog_call(database->task->prolog, call->args, limits, rows, NULL);
  *work += PROLOG_CALL + PROLOG_INFERENCE * report.inferences + PROLOG_ANSWER * (long)rows->count;
  return report.end == CALL_FINISHED;
}

const Relation PROLOG_CALLS = {memo_answer, compute, plain_goal};

bool background_unfold(Database *database, Predicate *predicate, FactTable *answers) {
  return interpreter_unfold(native_of(database, predicate), database->variables, answers);
}

static Term indicator(Terms *terms, const Signature *signature) {
  return term_compound(terms, term_atom(terms, "/"),
                       (Term[]){signature->name, term_integer(terms, signature->arity)}, 2);
}

bool background_reaches_target(Database *database, const Signature *signature) {
  const Task *task = database->task;
  Terms *terms = task->terms;
  Term targets = terms->nil;
  VEC_EACH (target, task->targets)
    targets = term_list(
        terms, &(Term){indicator(terms, &task->signatures.items[target->signature])}, 1, targets);
  return interpreter_reaches(database->interpreter, indicator(terms, signature), targets);
}
