/* A model's schema, found in a database: its tables, its columns, and an index for each link. */
#ifndef LAKATOS_MODEL_LINKED_BOUND_SCHEMA_H
#define LAKATOS_MODEL_LINKED_BOUND_SCHEMA_H

#include "model/linked/schema.h"
#include "source/database/relational.h"

/* The rows that a link leads to from row i are rows[starts[i]] up to rows[starts[i + 1]]. A link
 * to one row has no `starts`, and leads to rows[i], which may be NO_ROW. */
typedef struct {
  uint32_t foreign_key;
  uint32_t *starts, *rows;
} LinkIndex;

typedef struct BoundSchema {
  const Model *model;
  RelationalDatabase *database;
  Numbers tables;              /* the database's, by the schema's */
  VEC(LinkIndex) links;        /* by the schema's */
  VEC(const Column *) columns; /* by the model's; NULL where no aggregate reads it */
  VEC(uint32_t *) text_ranks;  /* by the model's column and code: its place in byte order */
} BoundSchema;

/* Finds the schema in an open database, and has it keep what the aggregates read. It adds an empty
 * column to the examples' table for each of them. False after failing the run. */
bool schema_bind(BoundSchema *bound, const Model *model, RelationalDatabase *database);
/* Once the database has been read. */
void schema_index(BoundSchema *bound);

static inline const DatabaseTable *bound_table(const BoundSchema *bound, uint32_t table) {
  return &bound->database->tables.items[bound->tables.items[table]];
}

#endif
