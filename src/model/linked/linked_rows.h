/* Applying a model to a database: the target's table, with the model's computed columns. */
#ifndef LAKATOS_MODEL_LINKED_LINKED_ROWS_H
#define LAKATOS_MODEL_LINKED_LINKED_ROWS_H

#include "model/linked/bound_schema.h"

/* As model_open_table() does, for a model with a schema. The table belongs to the database. */
Table *linked_rows_open(Run *run, const Model *model, const char *path, BoundSchema *bound,
                        Coverage *coverage);
/* Reads the database, and computes the columns. False if the run failed or was stopped. */
bool linked_rows_read(BoundSchema *bound);

/* The columns that name an example: its table's key, or else one for the row's position. */
size_t key_width(const BoundSchema *bound);
const char *key_name(const BoundSchema *bound, size_t part);
void write_key_part(Text *text, const BoundSchema *bound, size_t part, size_t row);

#endif
