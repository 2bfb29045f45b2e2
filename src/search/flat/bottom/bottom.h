/* Bottom clauses with a fixed set of variables, which make the search for rules propositional.
 *
 * Give a type to each variable that a rule may have besides the head's. The literals over those
 * variables are then a finite list. For an example and a value for each variable, the bottom clause
 * is the set of literals that hold. A body proves an example just if it is a subset of one of its
 * bottom clauses. So only the maximal ones matter: of each positive, and of the negatives together.
 * Where types have few values these are few, and the facts are not needed again. */
#ifndef LAKATOS_SEARCH_FLAT_BOTTOM_BOTTOM_H
#define LAKATOS_SEARCH_FLAT_BOTTOM_BOTTOM_H

#include "search/flat/bottom/clause_set.h"
#include "search/flat/numbered_task.h"

/* More would have too many renamings. */
enum { MOST_BODY_VARIABLES = 5, MOST_RENAMINGS = 120 };

/* For one choice of types. The body's variables of one type are adjacent. */
typedef struct {
  size_t variables; /* besides the head's */
  const Domain *domains[MOST_BODY_VARIABLES];
  VEC(Literal) literals;
  Numbers uses; /* the variables of each literal */
  /* For each permutation of the variables that keeps their types, the image of each literal. The
   * first is the identity. */
  VEC(uint16_t *) renamings;
  ClauseSet negatives;
  ClauseSet positives; /* without those that a negative's contains */
  Numbers owners;      /* the positive of each, in order */
} BottomTable;

typedef struct {
  const Space *space;
  Draft empty;
  const Examples *positives, *negatives;
  const NumberedTask *numbered;
  VEC(const Domain *) domains; /* of the types that a body may add variables of */
  VEC(BottomTable) tables;     /* every rule of the space has a renaming in one of them */
  long work;                   /* an estimate of that of listing the clauses */
} Bottom;

/* Chooses the types and lists the literals, but no clauses. NULL if the space does not suit, or if
 * listing the clauses would take too long. The examples must outlive it. */
Bottom *bottom_new(const Space *space, size_t head, const Examples *positives,
                   const Examples *negatives, const NumberedTask *numbered);
/* Lists the clauses, and adds to `work`. False if they are too many, or the run stops. */
bool bottom_list_clauses(Bottom *bottom, long *work);
void bottom_free(Bottom *bottom);

#endif
