/* A model's schema, found in a database: its tables, its columns, and an index for each link. */
#ifndef LAKATOS_MODEL_LINKED_BOUND_SCHEMA_H
#define LAKATOS_MODEL_LINKED_BOUND_SCHEMA_H

#include "model/linked/schema.h"
#include "source/database/relational.h"

/* The rows that a link leads to from row i are rows[starts[i]] up to rows[starts[i + 1]]. A link
 * to one row has no `starts`, and leads to rows[i], which may be NO_ROW. */
typedef struct {
  uint32_t foreign_key; /* NO_ROW for a link by value */
  uint32_t *starts, *rows;
  /* For a link by value: its column, and each row's group of equal cells, or NO_ROW. `starts` is
   * then by group. */
  Numbers column;
  uint32_t *groups;
} LinkIndex;

/* Aggregates take a text as its rank among the column's, in the order of their bytes. */
typedef struct {
  const Column *cells; /* NULL if no aggregate reads them */
  uint32_t table;
  ColumnType type;
  bool is_label;
  uint32_t *ranks;    /* by code */
  const char **texts; /* by rank */
} BoundColumn;

typedef struct BoundSchema {
  const Model *model;
  RelationalDatabase *database;
  Numbers tables;           /* the database's, by the schema's */
  VEC(LinkIndex) links;     /* by the schema's */
  VEC(BoundColumn) columns; /* by the model's */
  /* While learning: the rows whose labels others may see. NULL if that is all of them. */
  const Word *training;
  bool hides_own_group; /* see label_is_hidden() in tuples.c */
} BoundSchema;

/* Finds the schema's tables, links and times in a database, and the columns that its aggregates
 * read. False after failing the run. */
bool schema_bind(BoundSchema *bound, const Model *model, RelationalDatabase *database);
/* The same for one more column of a table. */
bool schema_bind_column(BoundSchema *bound, uint32_t table, uint32_t column);
/* And for one of the example itself, under its plain name. */
bool schema_bind_own(BoundSchema *bound, uint32_t column);
/* Once the database has been read. */
void schema_index(BoundSchema *bound);

static inline const DatabaseTable *bound_table(const BoundSchema *bound, uint32_t table) {
  return &bound->database->tables.items[bound->tables.items[table]];
}

#endif
