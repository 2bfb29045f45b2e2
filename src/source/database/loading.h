/* The steps of database_load() and database_read(). Those that return false have failed the run. */
#ifndef LAKATOS_SOURCE_DATABASE_LOADING_H
#define LAKATOS_SOURCE_DATABASE_LOADING_H

#include "source/database/relational.h"

static inline Column *column_at(const DatabaseTable *table, size_t column) {
  return &table->table->columns.items[column];
}

static inline bool has_target(const RelationalDatabase *database) {
  return database->target_columns.count;
}

static inline uint32_t index_of(const RelationalDatabase *database, const DatabaseTable *table) {
  return (uint32_t)(table - database->tables.items);
}

/* relational.c */

/* By exact name, or else by the only one that differs in letter case; NO_TABLE if there is none. */
int database_find(const RelationalDatabase *database, const char *name);
bool database_describe(const RelationalDatabase *database, DatabaseTable *table);
/* These columns must have been kept as keys. */
KeyColumns key_columns(const DatabaseTable *table, const Numbers *columns);
/* A row whose key an earlier one has, or NO_ROW. */
uint32_t find_repeat(const DatabaseTable *table, const Numbers *columns);
/* The first key that is there; NULL if that is a number. */
const char *first_key_text(const SourceColumn *source);
/* By their child's table and columns. */
void sort_links(RelationalDatabase *database);
/* As --link writes them: `table.a+b`. */
void add_column_names(Text *text, const DatabaseTable *table, const Numbers *columns);
void add_link_name(Text *text, const RelationalDatabase *database, const ForeignKey *link);
/* Settles the types of these tables, sorts their rows, and follows the foreign keys. */
bool database_settle(RelationalDatabase *database, const Numbers *tables);

/* row_order.c: sorts by the key, and then by the other cells. */
void sort_rows(DatabaseTable *table);

/* database_options.c */

/* Drops the tables that --ignore names, and the views that no option does. Returns the rest of
 * --ignore, which the caller frees. */
char *leave_out_tables(RelationalDatabase *database);
/* Whether an option's value, which may be NULL, has `name.` where a table may stand. */
bool mentions_table(const char *value, const char *name);
bool was_left_out(const RelationalDatabase *database, const char *name);
bool take_target(RelationalDatabase *database);
bool take_weights(RelationalDatabase *database);
bool take_ignored(RelationalDatabase *database, const char *list);
bool take_types(RelationalDatabase *database);
bool take_links(RelationalDatabase *database);
/* Sets the `time` of each table that --time names. */
bool take_times(RelationalDatabase *database);

/* declared_keys.c: takes the source's keys, and the foreign keys that --link has not replaced. */
bool take_declared_keys(RelationalDatabase *database);
/* Whether a column may refer to a row, or be referred to: it is no target and not the weights. */
bool may_be_key(const RelationalDatabase *database, uint32_t table, uint32_t column);
/* Whether some foreign key has this among its child's columns. */
bool is_linking(const RelationalDatabase *database, uint32_t table, uint32_t column);

/* times.c: gives each table its time, once the types are settled. */
bool choose_times(RelationalDatabase *database);
/* The columns among which a time is chosen. Free the list. */
Numbers date_columns(const DatabaseTable *table);
/* Whether --time names this column, or the target's column of the same name. */
bool may_be_named_time(const RelationalDatabase *database, const DatabaseTable *table,
                       uint32_t column);
/* The same, or whether a keyed column holds dates. */
bool may_be_time(const RelationalDatabase *database, const DatabaseTable *table, uint32_t column);
static inline bool times_are_off(const RelationalDatabase *database) {
  return database->run->options.time && !strcmp(database->run->options.time, "none");
}

/* attributes.c */

/* Gives their values to the columns that were read only as keys, and may be times or be tested. */
void restore_values(RelationalDatabase *database, DatabaseTable *table);
bool is_later_date(const RelationalDatabase *database, const DatabaseTable *table, uint32_t column);
void choose_attributes(RelationalDatabase *database, DatabaseTable *table);

#endif
