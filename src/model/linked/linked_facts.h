/* For `facts`: the rows of a database that a model reads, as linked_facts.pl describes them. */
#ifndef LAKATOS_MODEL_LINKED_LINKED_FACTS_H
#define LAKATOS_MODEL_LINKED_LINKED_FACTS_H

#include "model/linked/bound_schema.h"
#include "model/row_output.h"

/* Adds the clauses that follow links and compute columns. */
void write_linked_library(Text *text, const Model *model);
/* Adds example/2 for a row of the examples' table. */
void write_example_fact(Text *text, const BoundSchema *bound, size_t row);
/* Adds a fact up to its value, for a row of one of the schema's tables. */
void start_cell_fact(Text *text, const BoundSchema *bound, uint32_t table, size_t row,
                     uint32_t column, ColumnType type);
/* Writes each table's keys, times and linked cells. It ends early if the run stops. */
void output_linked_facts(RowOutput *output);

#endif
