/* A mode with nested terms, or a literal that passes predicates of the background, is searched as a
 * flat predicate of its own, and printed as the goal that it stands for. */
#ifndef LAKATOS_SOURCE_UNFOLD_H
#define LAKATOS_SOURCE_UNFOLD_H

#include "bias/task.h"
#include "logic/program.h"

/* Defines the flat predicate in Prolog. */
bool define_unfolding(const Task *task, const Signature *signature);
/* The goal that a call stands for; any other goal itself. */
Term unfold_goal(const Task *task, Term goal);
/* The same for every goal of a program. */
void task_unfold(const Task *task, Program *program);

#endif
