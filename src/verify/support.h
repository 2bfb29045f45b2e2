/* What a rule must cover to be in the space: two positives if it has a constant, and whatever
 * Aleph's noise, minpos and minacc ask. */
#ifndef LAKATOS_VERIFY_SUPPORT_H
#define LAKATOS_VERIFY_SUPPORT_H

#include "verify/judge.h"
#include "verify/membership.h"

/* The judge has these clauses loaded, and find_violations() has passed them. */
void find_unsupported(const Judge *judge, const Task *task, const Clauses *clauses,
                      const Labelled *examples, Violations *violations);

#endif
