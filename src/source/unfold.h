/* A mode with nested terms is searched as a flat predicate of its own, and printed as declared. */
#ifndef LAKATOS_SOURCE_UNFOLD_H
#define LAKATOS_SOURCE_UNFOLD_H

#include "bias/task.h"
#include "logic/program.h"

/* Replaces each call of such a predicate by the goal that it stands for. */
void task_unfold(const Task *task, Program *program);

#endif
