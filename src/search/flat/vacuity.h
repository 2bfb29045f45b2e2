/* Groups of literals that exclude nothing.
 *
 * Take an anchor, which is the head or a literal over facts. A group is a set of literals whose
 * variables are the anchor's, the head's, or its own inner ones. It is vacuous if it has a solution
 * for every row of the anchor, with every negative's values for the head. A consistent rule then
 * stays consistent without the group, is shorter, and covers no less. So in a rule worth finding,
 * a further literal reads an inner variable. If the group alone mentions a head variable, one fixed
 * literal that holds on every positive can take its place. */
#ifndef LAKATOS_SEARCH_FLAT_VACUITY_H
#define LAKATOS_SEARCH_FLAT_VACUITY_H

#include "eval/solve.h"
#include "space/space.h"

enum { MOST_DEBTS = 8 };

/* For each vacuous group, its inner variables. An empty set is a debt that cannot be paid. */
typedef struct {
  size_t count;
  VarSet inner[MOST_DEBTS];
} Debts;

typedef struct Vacuity Vacuity;

/* NULL where the bias may need such literals. `users` threads may use it at once. */
Vacuity *vacuity_new(const Space *space, size_t head, const Examples *positives,
                     const Examples *negatives, size_t users);
void vacuity_free(Vacuity *vacuity);
/* Returns false if a debt cannot be paid. */
bool vacuity_debts(Vacuity *vacuity, size_t user, Solver *solver, const Draft *draft, Debts *debts);

#endif
