/* The causes of failure that show in a task, without a search. */
#ifndef LAKATOS_EXPLAIN_CAUSES_H
#define LAKATOS_EXPLAIN_CAUSES_H

#include "eval/database.h"
#include "explain/findings.h"

/* Examples that are both positive and negative, and negatives that the background proves. */
void find_contradictions(Database *database, json_t *findings);
void find_undefined(const Task *task, json_t *findings);
/* For positives that were not covered: their constants that the background lacks, and a negative
 * that it cannot tell from one of them. */
void find_obstacles(Database *database, const Term *positives, size_t count, json_t *findings);

#endif
