/* The points or the tree that a report draws for a task, read from the clauses that --model score
 * and --model tree print (docs/ranking.md). Clauses of other forms add nothing. */
#ifndef LAKATOS_EXPLAIN_TASK_MODEL_DATA_H
#define LAKATOS_EXPLAIN_TASK_MODEL_DATA_H

#include "verify/judge.h"

/* `rule` is the clause's own entry in the report data. */
void add_points_data(const Terms *terms, Term head, bool has_body, json_t *rule, json_t *data);
void add_tree_data(const Judge *judge, json_t *data);
/* For each target that has a score, the table from its points to its probability. */
void add_probability_tables(const Judge *judge, json_t *data);

#endif
