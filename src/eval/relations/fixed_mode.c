/* Literals whose meaning depends on the order of the body.
 *
 * With has(X,Y) :- r(X,Y), ! the call has(a,Y) gives one answer, though has(a,y) may hold for more.
 * The searches need each literal to be a relation, whatever stands before it. So has/2 itself is
 * only called with Y bound, and a second predicate is the relation of first answers: it calls has/2
 * with Y unbound, and then compares. Both are printed alike. A rule with the second is in the space
 * if some order of its body does leave Y unbound at that call (space/order.c). */
#include "eval/derived.h"
#include "logic/unify.h"

/* Puts variables in the outputs, numbered after any that the inputs hold. */
static void unbind_outputs(const Call *call, Term *args) {
  const Predicate *predicate = call->predicate;
  size_t arity = predicate->signature.arity;
  Term inputs[MAX_ARITY], renamed[MAX_VARS] = {0};
  uint32_t next =
      count_variables(call->database->terms, select_cells(call->args, predicate->call_mode, inputs),
                      count_bits(predicate->call_mode));
  for (size_t i = 0; i < arity; i++) {
    Term *variable = &renamed[call->literal->args[i]];
    bool input = predicate->call_mode >> i & 1;
    if (!input && !*variable)
      *variable = term_variable(call->database->terms, next++);
    args[i] = input ? call->args[i] : *variable;
  }
}

static Answers answer(const Call *call) {
  size_t arity = call->predicate->signature.arity;
  Term args[MAX_ARITY];
  unbind_outputs(call, args);
  Answers answers = database_call(call->database, call->predicate->called, args);
  if (!memcmp(args, call->args, arity * sizeof *args))
    return answers;
  /* Some rows may disagree with the bound outputs. Calling them open makes the caller unify. */
  for (size_t i = 0; i < arity; i++)
    answers.open |= answers.count && term_is_open(call->args[i]);
  if (!answers.open) {
    answers.count = answers_have_row(answers, call->args, arity);
    answers.rows = call->args;
  }
  return answers;
}

const Relation FIXED_MODE = {answer, .goal = plain_goal};

Predicate *derive_fixed_mode(Database *database, Predicate *called, Mode mode) {
  Predicate *predicate = derive_alike(database, &FIXED_MODE, called);
  predicate->call_mode = mode;
  predicate->restricted = mode;
  for (Mode other = 0; other < BIT(called->signature.arity); other++) {
    ModeProfile *profile = &predicate->modes[other];
    *profile = called->modes[mode];
    profile->usable = !(mode & ~other);
    profile->order_dependent = !profile->usable && predicate_callable(called, other);
  }
  return predicate;
}
