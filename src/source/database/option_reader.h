/* Reads the names of tables and columns out of an option's value.
 *
 * A name may itself hold dots, commas and other marks, and needs no quotes. So each way of cutting
 * the text is tried, the shortest first, until one names something. */
#ifndef LAKATOS_SOURCE_DATABASE_OPTION_READER_H
#define LAKATOS_SOURCE_DATABASE_OPTION_READER_H

#include "source/database/loading.h"

typedef struct {
  uint32_t table, column;
} TableColumn;
typedef VEC(TableColumn) TableColumns;

/* A place in an option's value. */
typedef struct {
  RelationalDatabase *database;
  const char *option, *rest;
  char mark; /* that ended the last name, or 0 at the end */
} OptionReader;

OptionReader read_option(RelationalDatabase *database, const char *option, const char *value);
void move_past(OptionReader *reader, const char *end);
/* Free it. */
char *trimmed_copy(const char *start, const char *end);

/* Takes a name that one of the marks ends, and adds every column that it stands for. */
bool take_columns(OptionReader *reader, const char *marks, int home, TableColumns *found);
/* The same, where it must be one. Both return false after failing the run. */
bool take_column(OptionReader *reader, const char *marks, int home, TableColumn *column);
/* Takes the name of a table with this after it, up to a comma; NO_TABLE if something else is next.
 */
int take_table(OptionReader *reader, const char *suffix);

#endif
