/* Negation as failure. That of a head is a call, which only tabling can answer. */
#include "eval/derived.h"

/* With a variable in the call, \+ would not mean "not". */
static Answers answer(const Call *call) {
  for (size_t i = 0; i < call->predicate->signature.arity; i++)
    if (term_is_open(call->args[i]))
      return (Answers){.unfinished = true};
  Answers answers = database_call(call->database, call->predicate->called, call->args);
  if (answers.count)
    return (Answers){0};
  answers.rows = call->args;
  answers.count = !answers.threw && !answers.unfinished;
  return answers;
}

static Term goal(const Call *call) {
  Terms *terms = call->database->terms;
  Call denied = {call->database, call->predicate->called, call->literal, call->args};
  Term positive = denied.predicate->relation->goal(&denied);
  return term_compound(terms, term_atom(terms, "\\+"), &positive, 1);
}

const Relation NEGATION_AS_FAILURE = {answer, .goal = goal};

Predicate *derive_negation(Database *database, Predicate *positive) {
  Predicate *predicate =
      derive_computed(database, &NEGATION_AS_FAILURE, positive, 0, NULL, positive->signature.arity);
  predicate->called = positive;
  predicate->head_number = positive->head_number;
  return predicate;
}
