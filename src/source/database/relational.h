/* A relational database, held in memory as tables with foreign keys between them.
 *
 * Every source gives its cells as text, and the table reader settles their types, so the same data
 * means the same from each. Tables are in the order of their names, foreign keys in that of their
 * tables and columns, and rows in that of their key, or else of their cells. `table->lines` says
 * where each row was in the source. */
#ifndef LAKATOS_SOURCE_DATABASE_RELATIONAL_H
#define LAKATOS_SOURCE_DATABASE_RELATIONAL_H

#include "source/database/key_cells.h"
#include "source/table/table.h"

enum { NO_COLUMN = -1, NO_TABLE = -1 };

typedef enum { KEY_DECLARED, KEY_INFERRED, KEY_GIVEN } KeyOrigin;

/* What the readers know of a column beyond its values. */
typedef struct {
  char *name; /* in an SQL database, where it may be empty */
  unsigned postgres_type;
  KeyCells keys; /* by row, if `is_keyed` */
  bool is_keyed;
  bool is_ignored;    /* by --ignore */
  bool read_if_date;  /* its first value decides whether it is read at all */
  bool is_reference;  /* it refers to another table, even if that link is not followed */
  bool has_blobs;     /* which are read as missing, except in a key */
  bool is_identifier; /* it is no key, but only names the rows */
  bool copies_target; /* it is in a linked table, and repeats the label */
} SourceColumn;

typedef struct {
  char *name;
  char *schema; /* of a PostgreSQL table that its name alone does not find; otherwise NULL */
  Table *table;
  Numbers key;        /* the columns that name a row; if there are none, its position does */
  Numbers attributes; /* the columns that a rule may test: no key, time, target or ignored one */
  int time;           /* the column that says from when a row is known, or NO_COLUMN */

  /* For source/database/ alone. */
  VEC(SourceColumn) sources; /* by column */
  size_t source_width;       /* how many columns the source has */
  char *file;                /* in a folder */
  Arena key_texts;
  KeyOrigin key_origin;
  bool declares_links;
  bool on_request;    /* as a view is: it is learned from only if an option names it */
  bool is_reached;    /* links lead to it from the target's table */
  bool time_is_given; /* by --time, even as none */
  size_t timeless;    /* the rows whose time is missing */
} DatabaseTable;

/* Each row of the child table refers to at most one of the parent table. */
typedef struct {
  uint32_t child, parent;
  Numbers child_columns, parent_columns;
  KeyOrigin origin;
  uint32_t *parent_rows; /* by the child's row; NO_ROW where its key is missing or dangles */
  size_t dangling;
} ForeignKey;

typedef struct RelationalDatabase {
  Run *run;
  char *path; /* for messages, and so without a password */
  TableUse use;
  VEC(DatabaseTable) tables;
  VEC(ForeignKey) foreign_keys;
  uint32_t target;        /* the table whose rows are the examples */
  Numbers target_columns; /* of that table */
  int weights;            /* its column that --weights names, or NO_COLUMN */
  VEC(char *) left_out;   /* the names of the tables that were not read */
  struct Connection *connection;
} RelationalDatabase;

/* Whether a path names an SQLite file, a URL, or a folder of tables that is no task. */
bool is_database_path(const Run *run, const char *path);

/* Returns a command's argument as it may be shown: a URL loses its password, which is kept aside
 * for connecting. The argument must outlive the command. */
const char *hide_password(const char *argument);

/* For learning: reads the whole database, and follows --target, --link, --ignore, --types,
 * --weights and --time. Keys, links and times that are not given are inferred, with a note on each.
 * A target column is read as a table's is, and the weights as numbers. NULL after failing the run.
 */
RelationalDatabase *database_load(Run *run, const char *path);
/* The same, but --target may be absent. Then there are no `target_columns`. */
RelationalDatabase *database_inspect(Run *run, const char *path);
/* The tables, columns, links and times of a database that was loaded, as `check --json` has them.
 */
json_t *database_survey(const RelationalDatabase *database);

/* For applying a model, in steps. Each fails the run if it returns NULL or false. */

/* Finds the names of the tables, but no columns, rows, keys or times. */
RelationalDatabase *database_open(Run *run, const char *path, TableUse use);
/* The index of a table, whose `table` then has its columns; or NO_TABLE after failing the run with
 * the nearest name. */
int database_require(const RelationalDatabase *database, const char *name);
/* Has database_read() keep these columns for key_text() and for foreign keys. */
void database_keep_key(RelationalDatabase *database, uint32_t table, const Numbers *columns);
/* Gives a table that has no `key` yet the one that its source declares, if there is one. */
bool database_take_declared_key(RelationalDatabase *database, uint32_t table);
/* Returns the index of this foreign key, and adds it if it is new. It keeps its columns. */
uint32_t database_link(RelationalDatabase *database, uint32_t child, const Numbers *child_columns,
                       uint32_t parent, const Numbers *parent_columns);
/* Reads, from one snapshot, the target's table and each other of which a column is kept. Then it
 * sorts the rows of each table that has a `key`, and follows the foreign keys. A key that two rows
 * of the target's table or of a parent share is refused. A column that the
 * caller has added to a table is left empty. */
bool database_read(RelationalDatabase *database);

static inline KeyCell key_cell(const DatabaseTable *table, uint32_t column, size_t row) {
  assert(table->sources.items[column].is_keyed);
  return table->sources.items[column].keys.items[row];
}
/* Whether a column of a table that has a time holds other times, as dates or as numbers. In a
 * linked row, those may be later than the example that sees it. */
bool may_lie_in_future(const DatabaseTable *table, uint32_t column);

/* Adds a cell of a key as it is matched and printed: trimmed, and with `5.0` as `5`. Adds nothing
 * if the cell is missing. */
void key_text(Text *text, const DatabaseTable *table, uint32_t column, size_t row);

#endif
