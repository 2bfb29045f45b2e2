/* What `check` says of a task, as the JSON that docs/explaining.md describes. */
#ifndef LAKATOS_EXPLAIN_TASK_SURVEY_H
#define LAKATOS_EXPLAIN_TASK_SURVEY_H

#include "bias/task.h"

/* NULL means that the run failed or was stopped. */
json_t *task_survey(Task *task);

#endif
