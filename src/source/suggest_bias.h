/* A bias for a task that has none. */
#ifndef LAKATOS_SOURCE_SUGGEST_BIAS_H
#define LAKATOS_SOURCE_SUGGEST_BIAS_H

#include "bias/task.h"
#include "source/examples.h"

/* The text of a bias.pl, from the examples and the loaded background of a task that has no
 * signatures yet. */
Text suggest_bias(Task *task, const Labelled *examples);

#endif
