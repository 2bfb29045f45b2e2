/* Unification over interned terms, by structure sharing.
 *
 * A term's variables are numbered from 0, so a use of the term adds a frame: the offset of its
 * variables among the cells. Two uses with different frames share no variable. */
#ifndef LAKATOS_LOGIC_UNIFY_H
#define LAKATOS_LOGIC_UNIFY_H

#include "logic/term.h"

typedef struct {
  Term term; /* NO_TERM in an unbound cell */
  uint32_t frame;
} Instance;

typedef struct {
  Terms *terms;
  VEC(Instance) cells;
  Numbers trail, renamed;
  bool met_cycle; /* some unification failed where Prolog would have made a cyclic term */
} Unifier;

typedef struct {
  size_t cells, trail;
} UnifierMark;

/* One more than the highest variable in the terms. */
uint32_t count_variables(const Terms *terms, const Term *items, size_t count);
/* Adds unbound cells, and returns their frame. */
uint32_t unifier_frame(Unifier *unifier, size_t variables);
static inline UnifierMark unifier_mark(const Unifier *unifier) {
  return (UnifierMark){unifier->cells.count, unifier->trail.count};
}
void unifier_undo(Unifier *unifier, UnifierMark mark);
/* What a bound variable stands for; any other instance itself. */
Instance unifier_follow(const Unifier *unifier, Instance instance);
bool unifier_is_ground(const Unifier *unifier, Instance instance);
/* Fails on a cyclic binding. A failure may leave bindings to undo. */
bool unify(Unifier *unifier, Instance a, Instance b);
/* Applies the bindings, and numbers the remaining variables from 0 across all the results. */
void unifier_resolve(Unifier *unifier, const Instance *instances, size_t count, Term *results);
void unifier_free(Unifier *unifier);

#endif
