/* Predicates made from the task's, so that every kind of literal is a predicate over variables.
 *
 * colour(X,red) is a predicate of one argument, and so are \+ broken(X) and X >= 3; Y is X * 2 has
 * two. A head's constants are a guard: a predicate with one fact, which a plan calls first on the
 * variables that stand for them. Each keeps the name of its base. */
#ifndef LAKATOS_EVAL_DERIVED_H
#define LAKATOS_EVAL_DERIVED_H

#include "eval/database.h"

/* `row` has the base's arity, and gives the constants at the positions in `fixed`. If the base has
 * facts, `matching` are those that agree with it. */
Predicate *derive_with_constants(Database *database, Predicate *base, Mode fixed, const Term *row,
                                 Answers matching);
Predicate *derive_guard(Database *database, Predicate *head, Mode fixed, const Term *row);
/* That of a head is a call, which only tabling can answer. */
Predicate *derive_negation(Database *database, Predicate *positive);
/* Only a multiplication takes a number. */
Predicate *derive_numerical(Database *database, Predicate *base, Term multiplier);

static inline bool is_guard(const Predicate *predicate) {
  return predicate->base && !predicate->signature.in_body;
}

static inline bool is_threshold(const Predicate *predicate) {
  Numerical kind = predicate->signature.numerical;
  return predicate->base && (kind == NUMERICAL_GEQ || kind == NUMERICAL_LEQ);
}

static inline bool is_commutative(const Predicate *predicate) {
  const Signature *signature = &predicate->signature;
  return signature->numerical == NUMERICAL_ADD && signature->types[0] == signature->types[1];
}

/* Those that count towards max_magic. */
static inline unsigned counted_constants(const Predicate *predicate) {
  if (!predicate->base || predicate->signature.numerical)
    return 0;
  return count_bits(predicate->fixed & ~predicate->base->signature.must_be_constant);
}

/* The positions of the base that a derived predicate's arguments take. */
static inline Mode free_positions(const Predicate *predicate) {
  return (Mode)low_bits(predicate->base->signature.arity) & ~predicate->fixed;
}

/* These return `result`. */
Term *select_cells(const Term *row, Mode positions, Term *result);
Term *insert_constants(const Predicate *predicate, const Term *args, Term *result);

/* Whether these arguments have the constants of the rule's head. */
static inline bool guard_admits(const Database *database, const Rule *rule, const Term *args) {
  const Predicate *start = database->predicates.items[rule_start(rule)];
  EACH_BIT (i, start->fixed)
    if (args[i] != start->constants[i])
      return false;
  return true;
}

Literal guard_literal(const Database *database, const Rule *rule);
/* A body literal of any kind, as Prolog runs it. */
Term literal_goal(const Database *database, const Literal *literal);

/* The kinds of literal_call(). */
Answers negation_call(Database *database, const Predicate *predicate, const Term *args);
Answers threshold_call(const Database *database, const Literal *literal, const Term *args);
Answers arithmetic_call(Database *database, Predicate *predicate, const Term *args);
/* Adds the answer that the memo keeps for numbers; false if it overflows. */
bool arithmetic_answer(Database *database, const Predicate *predicate, const Term *args,
                       FactTable *found);

#endif
