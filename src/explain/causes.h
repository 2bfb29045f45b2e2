/* The causes of a failure to learn, and their fixes, as findings. */
#ifndef LAKATOS_EXPLAIN_CAUSES_H
#define LAKATOS_EXPLAIN_CAUSES_H

#include "eval/database.h"
#include "explain/findings.h"

/* What shows without a search: examples that are both positive and negative, negatives that the
 * background proves, and predicates that are undefined or unreachable. */
void find_task_problems(Database *database, json_t *findings);
/* reach.c: the body predicates that no rule can use, and the targets that no rule can have. */
void find_unreachable(const Task *task, json_t *findings);
/* For positives that were not covered: their constants that the background lacks, and a negative
 * that it cannot tell from one of them. */
void find_obstacles(Database *database, const Term *positives, size_t count, json_t *findings);
/* remedies.c: the changes to the bias or the options with which a program fits, as far as trials
 * show within `seconds`. `path` is the task's. */
void find_remedies(const Task *task, const char *path, double seconds, json_t *findings);

#endif
