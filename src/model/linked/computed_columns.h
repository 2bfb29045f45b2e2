/* Aggregates as columns of the examples' table. */
#ifndef LAKATOS_MODEL_LINKED_COMPUTED_COLUMNS_H
#define LAKATOS_MODEL_LINKED_COMPUTED_COLUMNS_H

#include "model/linked/bound_schema.h"

/* Fills the column that has each aggregate's name, for every row. If the run stops, they are left
 * incomplete. */
void compute_columns(const BoundSchema *bound, const Aggregate *aggregates, size_t count);

#endif
