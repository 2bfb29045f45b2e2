/* From a join to a rule of the space, and to a clause that Prolog runs. Safe on any thread. */
#ifndef LAKATOS_SEARCH_NOISY_JOIN_CLAUSE_H
#define LAKATOS_SEARCH_NOISY_JOIN_CLAUSE_H

#include "search/noisy/body.h"

/* Whether some order of a complete join satisfies the directions. */
bool join_can_be_ordered(const Sample *sample, const Body *join);
/* Whether its types agree, and the bias's constraints allow it. Those speak of rules within the
 * limits on a rule, so of a bigger one they judge each part. */
bool join_allowed(const Sample *sample, SpaceScratch *scratch, const Body *join);
/* Whether they also allow all the literals of a bigger one together. This is much slower. */
bool join_literals_allowed(const Sample *sample, const Body *join);
/* False if the bias rules out the join, whatever is added to it. */
bool join_viable(const Sample *sample, SpaceScratch *scratch, const Body *join);
/* Its parts in the order to print. The caller frees the array. */
const Body **join_ordered_parts(const Body *join);
/* False if Prolog, running the clause on the examples, would throw, loop or answer otherwise. With
 * `clause` NULL, it only checks. */
bool join_clause(const Sample *sample, const Body *join, ProgramClause *clause);

#endif
