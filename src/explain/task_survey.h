/* What `check` says of a task, as the JSON that docs/explaining.md describes. */
#ifndef LAKATOS_EXPLAIN_TASK_SURVEY_H
#define LAKATOS_EXPLAIN_TASK_SURVEY_H

#include "space/prune/properties.h"

/* NULL means that the run failed or was stopped. */
json_t *task_survey(Task *task);

/* inventory.c: adds the task's `predicates`, with their discovered properties, and the `exclusive`
 * sets of them, of which no two hold of the same arguments. Without `knows_modes`, there was no
 * time to try the modes of those that have rules. */
void add_inventory(json_t *survey, Database *database, bool knows_modes);

#endif
