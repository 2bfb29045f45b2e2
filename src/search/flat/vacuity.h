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

#include "eval/dense/dense_plan.h"
#include "space/space.h"

enum { MOST_VACUOUS_GROUPS = 8 };

/* The inner variables of each vacuous group in a body. */
typedef struct {
  size_t count;
  VarSet inner[MOST_VACUOUS_GROUPS];
} VacuousGroups;

typedef struct Vacuity Vacuity;

/* NULL where the bias may need such literals. */
Vacuity *vacuity_new(const Space *space, size_t head, const Examples *positives,
                     const Examples *negatives);
/* Makes the tests quicker, and changes no verdict. */
void vacuity_use_dense(Vacuity *vacuity, DenseFacts *facts);
void vacuity_free(Vacuity *vacuity);
/* Returns false if a group has no inner variable, so that no further literal can give it a use. */
bool find_vacuous_groups(Vacuity *vacuity, size_t thread, const Draft *draft,
                         VacuousGroups *groups);

#endif
