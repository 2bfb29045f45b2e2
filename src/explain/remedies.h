/* Finding, by trials, the limit, switch or constraint that keeps a program out of the space. */
#ifndef LAKATOS_EXPLAIN_REMEDIES_H
#define LAKATOS_EXPLAIN_REMEDIES_H

#include "explain/findings.h"

/* Adds to the findings so far, which rule some trials out. `path` is the task's. */
void find_remedies(const Task *task, const char *path, double seconds, json_t *findings);

#endif
