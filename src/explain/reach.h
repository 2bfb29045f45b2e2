/* What the types and directions of a task put out of reach of every rule. */
#ifndef LAKATOS_EXPLAIN_REACH_H
#define LAKATOS_EXPLAIN_REACH_H

#include "explain/findings.h"

/* Finds the body predicates that no rule can use, and the targets that no rule can have. */
void find_unreachable(const Task *task, json_t *findings);

#endif
