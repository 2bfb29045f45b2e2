/* A whole database as a schema, for the search; and the part of it that a learned model needs. */
#ifndef LAKATOS_MODEL_LINKED_FULL_SCHEMA_H
#define LAKATOS_MODEL_LINKED_FULL_SCHEMA_H

#include "model/linked/bound_schema.h"

typedef struct {
  Model model; /* it has no rules and no aggregates */
  BoundSchema bound;
  Numbers *attributes; /* by table: the columns that may be read in a linked row */
  Numbers own;         /* the example's own attributes, under their plain names */
} FullSchema;

/* The schema must stay where it is. */
void full_schema_build(FullSchema *full, RelationalDatabase *database);
/* Gives a model that has no schema one, with the examples' table. */
void adopt_examples(const FullSchema *full, Model *model);
/* Copies an aggregate of the full schema into the model, with the tables, links and columns that it
 * needs. */
void adopt_aggregate(const FullSchema *full, Aggregate aggregate, Model *model);

#endif
