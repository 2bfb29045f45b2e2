/* Whether a program lies inside a task's bias, and if not, why.
 *
 * This is a second reading of the definitions in docs/. It sees only the printed terms and the
 * task's declarations, and it prefers plain to fast: its worth is that it shares no mistake with
 * the searches. It accepts what they leave out only as redundant, such as a second threshold of one
 * kind on a variable. What a rule must cover is checked with the counts (support.h). */
#ifndef LAKATOS_VERIFY_MEMBERSHIP_H
#define LAKATOS_VERIFY_MEMBERSHIP_H

#include "bias/task.h"

#define WHOLE_PROGRAM SIZE_MAX

typedef struct {
  size_t clause; /* an index into the clauses that were checked, or WHOLE_PROGRAM */
  char *reason;
} Violation;
typedef VEC(Violation) Violations;

/* Appends every reason that it finds. Directives among the clauses are skipped. */
void find_violations(const Task *task, const Clauses *clauses, Violations *violations);
void violations_free(Violations *violations);

#endif
