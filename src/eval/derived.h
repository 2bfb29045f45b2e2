/* Making predicates from the declared ones.
 *
 * A head's constants are a guard: a predicate with one fact, which a plan calls first on the
 * variables that stand for them. Where a head repeats its variable i, the guard has that variable
 * in the place of a constant. */
#ifndef LAKATOS_EVAL_DERIVED_H
#define LAKATOS_EVAL_DERIVED_H

#include "eval/database.h"

/* `row` has the base's arity, and gives the constants at the positions in `fixed`. If the base has
 * facts, `matching` are those that agree with it. */
Predicate *derive_with_constants(Database *database, Predicate *base, Mode fixed, const Term *row,
                                 Answers matching);
Predicate *derive_guard(Database *database, Predicate *head, Mode fixed, const Term *row);
Predicate *derive_repeating_guard(Database *database, Predicate *head, Mode fixed, const Term *row);
Predicate *derive_negation(Database *database, Predicate *positive);
/* Only a multiplication takes a number. */
Predicate *derive_numerical(Database *database, Predicate *base, Term multiplier);
/* What a computed predicate answers when just the positions in `mode` are bound. */
Predicate *derive_fixed_mode(Database *database, Predicate *called, Mode mode);
/* For a relation that is declared as the computed predicate that it calls. It has no modes yet. */
Predicate *derive_alike(Database *database, const Relation *relation, Predicate *called);
/* For a relation that can answer once its first `inputs` arguments are bound. It is declared as
 * `source` is, but for the positions in `fixed`, where `row` has its constants. */
Predicate *derive_computed(Database *database, const Relation *relation, const Predicate *source,
                           Mode fixed, const Term *row, size_t inputs);

static inline bool is_commutative(const Predicate *predicate) {
  const Signature *signature = &predicate->signature;
  return signature->numerical == NUMERICAL_ADD && signature->types[0] == signature->types[1];
}

/* Those that count towards max_magic. */
static inline unsigned counted_constants(const Predicate *predicate) {
  if (predicate->signature.numerical)
    return 0;
  unsigned count = 0;
  EACH_BIT (i, predicate->fixed & ~predicate->base->signature.must_be_constant)
    count += !term_is_open(predicate->constants[i]);
  return count;
}

/* Whether a head or a guard leaves the rule's head without a variable. */
static inline bool is_ground_head(const Predicate *start) {
  return start->fixed && start->fixed == low_bits(start->base->signature.arity);
}

/* The positions of the base that a derived predicate's arguments take. */
static inline Mode free_positions(const Predicate *predicate) {
  return (Mode)low_bits(predicate->base->signature.arity) & ~predicate->fixed;
}

/* These return `result`. */
Term *select_cells(const Term *row, Mode positions, Term *result);
Term *insert_constants(const Predicate *predicate, const Term *args, Term *result);

/* What the guard asks for at a fixed position of a head with these arguments. */
static inline Term guard_value(const Terms *terms, const Predicate *guard, const Term *args,
                               size_t position) {
  Term value = guard->constants[position];
  return term_is_open(value) ? args[term_node(terms, value)->integer] : value;
}

/* The positions that it reads: the fixed ones, and those that they repeat. */
static inline Mode guard_positions(const Terms *terms, const Predicate *guard) {
  Mode positions = guard->fixed;
  EACH_BIT (i, guard->fixed)
    if (term_is_open(guard->constants[i]))
      positions |= 1U << term_node(terms, guard->constants[i])->integer;
  return positions;
}

static inline bool guard_matches(const Terms *terms, const Predicate *guard, const Term *args) {
  EACH_BIT (i, guard->fixed)
    if (args[i] != guard_value(terms, guard, args, i))
      return false;
  return true;
}

/* Whether these arguments match the rule's head. */
static inline bool guard_admits(const Database *database, const Rule *rule, const Term *args) {
  return guard_matches(database->terms, database->predicates.items[rule_start(rule)], args);
}

/* Whether a value passes a threshold. */
Answers threshold_call(const Database *database, const Literal *literal, const Term *args);
Literal guard_literal(const Database *database, const Rule *rule);

#endif
