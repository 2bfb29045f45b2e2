/* A literal of a higher-order predicate that passes a target or an invented predicate, as
 * maplist(inv1,A,B) does. It is a call, of every head that it passes, and only tabling can answer
 * it. One that passes only the background is a body predicate like any other. */
#ifndef LAKATOS_EVAL_PASSING_H
#define LAKATOS_EVAL_PASSING_H

#include "bias/higher_order.h"
#include "eval/database.h"

typedef struct Passing {
  const HigherOrderForm *form;
  Predicate *passed[MOST_PARAMETERS];
  Term markers[MOST_PARAMETERS]; /* what the predicate's clauses are given in their place */
  Word heads;                    /* by Predicate.head_number */
  Word committed; /* those of them whose further answers may take answers from the literal */
  struct NativePredicate *clauses;
} Passing;

/* NULL if the types of their contexts clash. */
Predicate *derive_passing(Database *database, const HigherOrderForm *form,
                          Predicate *const *passed);
/* The same literal with a constant for one of its variables. */
Predicate *derive_passing_from(Database *database, Predicate *literal, size_t position, Term value);
/* What Prolog answers to Module:Goal, which are the two arguments of each row. */
Answers database_call_goal(Database *database, const Term *args);

/* NULL unless the predicate is such a literal, or the negation of one. */
static inline const Passing *passing_of(const Predicate *predicate) {
  return predicate->called->passing;
}

/* Whether it stands for a predicate of the background that calls a target. */
static inline bool is_target_caller(const Predicate *predicate) {
  return predicate->passing && predicate->passing->form->calls_by_name;
}

/* The heads that a call runs, by Predicate.head_number. */
static inline Word called_heads(const Predicate *call) {
  return passing_of(call) ? passing_of(call)->heads : BIT(call->head_number);
}

#endif
