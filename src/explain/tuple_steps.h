/* The linked rows behind an example's computed cell. */
#ifndef LAKATOS_EXPLAIN_TUPLE_STEPS_H
#define LAKATOS_EXPLAIN_TUPLE_STEPS_H

#include "model/linked/bound_schema.h"

/* Nodes of an explanation: the first few tuples, with those that matter most in front, and then how
 * many more there are. docs/explaining.md lists their fields. */
json_t *tuple_steps(const BoundSchema *bound, const Aggregate *aggregate, size_t example);

#endif
