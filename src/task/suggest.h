/* A bias for a task that has none. */
#ifndef LAKATOS_TASK_SUGGEST_H
#define LAKATOS_TASK_SUGGEST_H

#include "task/examples.h"
#include "task/task.h"

/* The text of a bias.pl, from the examples and the loaded background of a task that has no
 * signatures yet. */
Text suggest_bias(Task *task, const Labelled *examples);

#endif
