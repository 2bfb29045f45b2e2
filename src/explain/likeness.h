/* Pairs of examples that no rule can separate.
 *
 * If some renaming of constants (a homomorphism) takes a positive's arguments to a negative's, and
 * every fact to a fact, then it takes every proof of the positive to a proof of the negative. That
 * holds for rules of any size and for recursion, but not with negation, constants or predicates
 * that have rules. */
#ifndef LAKATOS_EXPLAIN_LIKENESS_H
#define LAKATOS_EXPLAIN_LIKENESS_H

#include "eval/database.h"

typedef struct Likeness Likeness;

/* NULL where the argument above does not apply to the task. */
Likeness *likeness_new(Database *database);
/* Whether there is such a renaming. False too once the searches have used up their fixed work. */
bool likeness_maps(Likeness *likeness, const Term *from, const Term *to, size_t arity);

#endif
