#ifndef LAKATOS_BIAS_CONSTRAINTS_INTERNAL_H
#define LAKATOS_BIAS_CONSTRAINTS_INTERNAL_H

#include "base/hash.h"
#include "bias/constraints.h"

typedef enum {
  CLAUSE,
  BODY_SIZE,
  CLAUSE_VAR,
  HEAD_VAR,
  BODY_VAR,
  VAR_TYPE,
  HEAD_LITERAL,
  BODY_LITERAL,
  VAR_IN_LITERAL,
  INPUT_KINDS
} InputKind;

KHASH_MAP_INIT_INT(inputs, uint32_t)

struct Constraints {
  const Task *task;
  Terms *terms;
  GroundProgram *program;
  Term names[INPUT_KINDS], numbers[MAX_VARS + 1], tuple;
  khash_t(inputs) * atoms; /* of the inputs that some rule consults, by term */
  Term *input_of;          /* by atom; NO_TERM for the others */
  unsigned consulted;      /* a set of InputKind */
  pthread_mutex_t solver_lock;
  khash_t(inputs) * verdicts; /* of big_rules.c, by the atom of a program's text; under the lock */

  /* Set by constraints_analyse(). */
  Numbers seen_predicates, seen_types;
  bool relates_literals, relates_rules, asks_for_literals, merging_breaks, ignores_numbering;
  bool watches_variables;  /* they see variables, other than by type or as required ones */
  bool may_need_a_literal; /* they may allow a rule only with some literal */
};

InputKind input_kind(const Constraints *constraints, Term input);
/* CONTRADICTION if no rule consults it. */
uint32_t input_atom(const Constraints *constraints, Term input);
void constraints_analyse(Constraints *constraints);

#endif
