/* What each kind of source implements, and how it hands its cells over. */
#ifndef LAKATOS_SOURCE_DATABASE_CONNECTION_H
#define LAKATOS_SOURCE_DATABASE_CONNECTION_H

#include "source/database/relational.h"

/* A primary key if it has no parent. A foreign key without parent columns means the parent's key.
 */
typedef struct {
  char *parent;
  VEC(char *) columns, parent_columns;
} DeclaredKey;
typedef VEC(DeclaredKey) DeclaredKeys;

/* A source's own state follows this. The functions return false after failing the run. */
typedef struct Connection {
  /* Makes `table->table`, with its columns. */
  bool (*describe)(const RelationalDatabase *database, DatabaseTable *table);
  /* NULL if the source declares nothing. */
  bool (*declare)(const RelationalDatabase *database, const DatabaseTable *table,
                  DeclaredKeys *keys);
  /* Reads the rows of these tables, and closes the source. */
  bool (*read)(RelationalDatabase *database, const Numbers *tables);
} Connection;

/* Each opens its source, sets the connection and adds the tables, with only their names. */
bool sqlite_connect(RelationalDatabase *database, const char *path);
bool folder_connect(RelationalDatabase *database, const char *path);
bool postgresql_connect(RelationalDatabase *database, const char *path);

bool is_url(const char *path);
bool is_postgresql_url(const char *path);
/* The whole of a URL that hide_password() gave; NULL if it is unclear where its password ends. */
const char *database_url(const char *shown);
bool is_sqlite_file(const Run *run, const char *path);
bool is_table_folder(const Run *run, const char *path);

DatabaseTable *database_add_table(RelationalDatabase *database, const char *name);
/* What messages call a table that is no file. Free it. */
char *table_path(const RelationalDatabase *database, const DatabaseTable *table);
/* Gives a table of an SQL database its `table`, as yet without columns. */
void database_start_table(const RelationalDatabase *database, DatabaseTable *table);
bool database_add_column(DatabaseTable *table, const char *name);
/* Adds a column to the last key, or to a new one. `parent` and `parent_column` may be NULL. */
void declare_column(DeclaredKeys *keys, bool starts_key, const char *parent, const char *column,
                    const char *parent_column);

/* sql_library.c */

typedef struct {
  const char *name;
  void *pointer; /* to the function pointer that is set */
} LibraryFunction;
/* Libraries are loaded only when a database needs them, as linking would slow every start. */
bool load_sql_library(Run *run, const char *file, const char *package,
                      const LibraryFunction *functions, size_t count);
void add_table_name(Text *text, const DatabaseTable *table);
/* Adds `SELECT a, b FROM t`, for these columns. */
void add_select(Text *text, const DatabaseTable *table, const Numbers *columns);

/* row_intake.c: a source gives the cells of each wanted column, and then ends the row. A cell that
 * it does not give is missing. One thread fills a table. */

typedef struct {
  DatabaseTable *table;
  Numbers wanted; /* the columns that are kept */
  char **cells;
  Text *copies; /* by column, for cells that must be rewritten */
  TableUse use;
} RowIntake;

RowIntake intake_start(DatabaseTable *table);
/* The text must last until the row ends. False after failing the run. */
bool intake_text(RowIntake *intake, uint32_t column, const char *text, size_t length);
void intake_integer(RowIntake *intake, uint32_t index, int64_t number);
void intake_real(RowIntake *intake, uint32_t index, double number);
void intake_blob(RowIntake *intake, uint32_t column, const unsigned char *bytes, size_t length);
/* `line` is 0 where rows are known by their number. False if the run has failed or stopped. */
bool intake_end_row(RowIntake *intake, size_t line);
void intake_finish(RowIntake *intake);

#endif
