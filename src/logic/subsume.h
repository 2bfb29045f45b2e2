/* θ-subsumption: whether a substitution makes one clause a subset of another. */
#ifndef LAKATOS_LOGIC_SUBSUME_H
#define LAKATOS_LOGIC_SUBSUME_H

#include "logic/term.h"
#include "runtime/run.h"

/* A clause is its head followed by its body literals. The two share no variables, whatever their
 * numbers. `theta` receives a term of `specific` for each variable of `general`. The problem is
 * NP-complete, so this also returns false when the run stops. */
bool clause_subsumes(const Run *run, const Terms *terms, const Numbers *general,
                     const Numbers *specific, Numbers *theta);
/* Whether they differ only in the names of their variables and the order of their bodies. Neither
 * may repeat a literal. */
bool clauses_are_variants(const Run *run, const Terms *terms, const Numbers *a, const Numbers *b);

#endif
