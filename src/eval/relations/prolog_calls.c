/* Predicates with rules in the background. The native interpreter answers where it can, and
 * SWI-Prolog otherwise. */
#include "eval/database.h"
#include "prolog/fast/interpreter.h"

/* A call with more answers, or a larger one, counts as unfinished. */
enum { MOST_ANSWERS = 200000, MOST_SYMBOLS = 1000000 };
/* Nanoseconds, roughly. */
enum { NATIVE_CALL = 150, NATIVE_INFERENCE = 40 };
enum { PROLOG_CALL = 2500, PROLOG_INFERENCE = 70, PROLOG_ANSWER = 400 };

static NativePredicate *native_of(Database *database, Predicate *predicate) {
  const Signature *signature = &predicate->signature;
  if (!predicate->native)
    predicate->native = interpreter_find(database->interpreter, signature->name, signature->arity);
  return predicate->native;
}

CallReport background_call(Database *database, Predicate *predicate, const Term *args,
                           CallLimits limits, FactTable *rows, long *work) {
  CallReport report = interpreter_call(native_of(database, predicate), args, rows);
  *work += NATIVE_CALL + NATIVE_INFERENCE * report.inferences;
  if (report.end == CALL_FINISHED)
    return report;
  report = prolog_call(database->task->prolog, args, limits, rows, NULL);
  *work += PROLOG_CALL + PROLOG_INFERENCE * report.inferences + PROLOG_ANSWER * (long)rows->count;
  return report;
}

Mode call_mode(const Terms *terms, const Term *args, size_t arity) {
  Mode mode = 0;
  for (size_t i = 0; i < arity; i++)
    mode |= (Mode)(term_kind(terms, args[i]) != TERM_VARIABLE) << i;
  return mode;
}

static CallEnd compute(const Call *call, FactTable *rows, long *work) {
  Mode mode = call_mode(call->database->terms, call->args, rows->arity);
  CallLimits limits = {call->predicate->modes[mode].inferences, MOST_ANSWERS, MOST_SYMBOLS};
  return background_call(call->database, call->predicate, call->args, limits, rows, work).end;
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

void background_add_fallthrough(Database *database, Predicate *target) {
  Signature signature = target->signature;
  char *name = format_string("$after %s", term_string(database->terms, signature.name));
  signature.name = term_atom(database->terms, name);
  free(name);
  if (!interpreter_define_fallthrough(
          database->interpreter, indicator(database->terms, &target->signature), signature.name))
    return;
  target->fallthrough = predicate_new(database, &signature);
  memcpy(target->fallthrough->modes, target->modes, BIT(signature.arity) * sizeof *target->modes);
}

bool background_cuts_off(Database *database, const Predicate *target, const Term *args) {
  return !target->signature.facts && target->fallthrough &&
         !database_call(database, target->fallthrough, args).count;
}
