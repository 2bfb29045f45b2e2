#ifndef LAKATOS_REWRITE_EXPORT_SQL_DIALECT_H
#define LAKATOS_REWRITE_EXPORT_SQL_DIALECT_H

#include "rewrite/export/translation.h"

typedef struct {
  char *(*ordered)(ColumnType type, double value);
  bool cannot_compose;
  size_t most_columns;
  const char *row_id; /* what the database knows a row by, where the user names no key */
  /* Ends a subquery that the planner must not inline: a step that is used twice would be copied,
   * and so a deep model would grow exponentially. */
  const char *fence;
  const char *advice; /* a comment for the top of a query with joins */
  /* A window and a table's suffix, under which rows are numbered in the order in which they are
   * stored. */
  const char *stored_order, *without_index;
  const char *between_keys; /* joins the parts of a composite key, by a control character */

  /* Templates, over the fields that read_input() lists. */
  const char *typed[TYPE_COUNT]; /* for a column of the right type */
  /* As text; and the same where a boolean is t or f, as in the files that PostgreSQL writes. */
  const char *spelt, *spelt_briefly;
  const char *without_blob; /* for a database's model, which reads a blob as missing */
  const char *normalised, *trimmed;
  const char *number, *day, *day_of_time, *moment, *date, *time, *key;

  /* Formats for one expression. */
  const char *finite;       /* a number as a double, or null if it is infinite */
  const char *milliseconds; /* in a difference of dates, as a whole double */
  const char *known_by;  /* whether the first date is past by the second, as is_visible() has it */
  const char *whole;     /* a double, rounded half away from zero */
  const char *shown_key; /* a key as `predict` prints it, as far as it still equals the cell */
  const char *by_bytes;  /* a text that is compared as strcmp() does */
} Dialect;

extern const Dialect SQLITE_DIALECT, POSTGRESQL_DIALECT;

Language sql_language(const Dialect *dialect);
char *sql_quoted(const char *text, char quote);
static inline char *sql_name(const char *name) { return sql_quoted(name, '"'); }
/* These read a cell of the table `t`: as `predict` does, and as key_text() does. */
char *read_input(const Dialect *dialect, const Translation *translation, const ExportInput *input);
char *read_key(const Dialect *dialect, const char *column);

#endif
