/* Rules without calls are judged one by one, as Popper does. But a constraint that tells the
 * targets' heads apart is also asked about each two rules of different targets. */
#ifndef LAKATOS_VERIFY_TARGET_CONFLICTS_H
#define LAKATOS_VERIFY_TARGET_CONFLICTS_H

#include "bias/listed_rules.h"
#include "logic/program.h"
#include "verify/membership.h"

/* Whether the task's constraints could refuse such a pair. */
bool targets_may_conflict(const Task *task);
/* Whether they refuse these two rules together, and would not if the heads had one name. */
bool rules_conflict(const Task *task, const ListedLiterals pair[2]);
/* Blames each rule that conflicts with an earlier one that is not blamed. Unless `first` is NULL,
 * it receives the first such pair, which the caller frees. */
void find_target_conflicts(const Task *task, const Clauses *clauses, Violations *violations,
                           ListedLiterals *first);
Violations program_target_conflicts(const Task *task, const Program *program,
                                    ListedLiterals *first);
/* Whether the constraints, asked about all of its rules at once, are known to allow them. */
bool program_is_allowed_whole(const Task *task, const Program *program);

#endif
