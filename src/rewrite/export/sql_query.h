/* A query as it is written: a list of common table expressions, and then one SELECT. */
#ifndef LAKATOS_REWRITE_EXPORT_SQL_QUERY_H
#define LAKATOS_REWRITE_EXPORT_SQL_QUERY_H

#include "rewrite/export/sql_dialect.h"

typedef struct {
  const Dialect *dialect;
  Translation translation;
  Expressions kept; /* the columns that go in front, which the layers call key1, key2 and so on */
  Text text;
  size_t expressions, layers; /* how many have been started */
  const char *layer;          /* the name of the last, which has the columns of all before it */
  size_t columns;             /* of that layer */
} SqlQuery;

/* Starts a common table expression, and returns its name, which hides no table that is read.
 * `manner` is empty, or MATERIALIZED and a space. */
const char *start_expression(SqlQuery *query, const char *name, const char *manner);
void start_layer(SqlQuery *query);
/* Selects the kept columns of the table `t`, which may follow others. */
void select_kept(SqlQuery *query, bool follows);

/* sql_linked.c: writes the first layers for a database's model, with a column for each input. */
void write_linked_inputs(SqlQuery *query);

#endif
