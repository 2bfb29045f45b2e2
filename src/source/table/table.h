/* Tables, held by column and read in batches.
 *
 * A table that is learned from is read whole, and its cells settle the type of each column. A table
 * that a model is applied to takes the model's types, so a row means the same in any company. */
#ifndef LAKATOS_SOURCE_TABLE_TABLE_H
#define LAKATOS_SOURCE_TABLE_TABLE_H

#include "runtime/run.h"
#include "source/table/column.h"

typedef enum { FOR_LEARNING, FOR_PREDICTION } TableUse;

typedef struct {
  Run *run;
  char *path; /* for messages */
  TableUse use;
  VEC(Column) columns;
  size_t rows, rows_before; /* in this batch, and before it */
  Numbers lines;            /* where each row is in the file */
  VEC(double) weights;      /* of an ARFF file's rows, up to the last that has one */
  Arena texts;

  /* The customs of the source. */
  char separator;          /* of a CSV file, else 0 */
  unsigned decimal_marks;  /* a bit for each mark that some cell shows to be the decimal one */
  bool quotes_text;        /* it marks which cells are text, so a text `NA` is no missing value */
  bool has_question_marks; /* it gives every missing cell as empty, so `?` is a value */
  struct Reader *reader;
} Table;

/* Reads the header of a CSV, TSV or ARFF file, which may be gzipped; `-` is standard input. NULL
 * after failing the run. `known_name` is NULL, or a column that should be there, which helps to
 * find the header. Then set each wanted column's `keep`, and read. */
Table *table_open(Run *run, const char *path, TableUse use, const char *known_name);
/* Replaces the rows with the next `most`; none are left when `rows` is 0. False if the run failed
 * or was stopped. */
bool table_read(Table *table, size_t most);
void table_free(Table *table);

/* A source that is no file gives its columns, and then its rows as text. The same text gets the
 * same types from every source. These return false after failing the run. */
Table *table_new(Run *run, const char *path, TableUse use);
bool table_add_column(Table *table, const char *name, size_t line);
/* `cells` has a text for each column, which is empty if the cell is missing. */
bool table_add_row(Table *table, char *const *cells, size_t line);
/* Gives the columns their types and the cells their values, once a batch is whole. */
bool table_settle(Table *table);

/* column_names.c */

/* By exact name, or else by the only name that differs in letter case and the marks between words;
 * NULL if there is none. */
Column *table_find(const Table *table, const char *name);
/* The same, but a missing column fails the run with the nearest name. */
Column *table_require(Run *run, const Table *table, const char *name);
/* Appends the indices of the columns that `names` lists between commas. A name that several columns
 * share stands for them all. */
bool table_find_list(Run *run, const Table *table, const char *names, Numbers *found);
/* Renames the columns that share a name, as `note (1)` and `note (2)`. */
void table_number_repeats(Table *table);
/* Sets the types that --types gives. */
bool table_take_types(Table *table);

/* column_roles.c */

/* Says what to keep of a column that is learned from. */
void column_prepare(Column *column, bool is_target);
/* Whether a settled column only tells these rows apart. Never under --all-columns. */
bool column_is_identifier(const Table *table, const Column *column, const Word *among);

/* row_weights.c */

/* Has the table keep the column that --weights names, once its targets are marked. NULL after
 * failing the run. */
Column *table_keep_weights(Table *table);
/* For these rows of the batch: the weight in the column, which may be NULL, times that in an ARFF
 * file's braces. NULL after failing the run. The caller frees them. */
double *table_row_weights(const Table *table, const Column *column, const Word *rows);
/* For fitting to those rows: drops the ones that weigh nothing, and scales up weights whose mean is
 * below 1, since shares of one would be too little evidence for any rule. Weights that are then all
 * 1 become NULL. False after failing the run, if no row is left. */
bool weights_as_evidence(const Table *table, Word *rows, double **weights);

/* doubts.c: messages that go on from "FILE:LINE: 'VALUE' in the column 'NAME' ". A column gets one
 * warning at most. */

PRINTF_LIKE(4)
void column_doubt(Table *table, Column *column, uint32_t code, const char *format, ...);
PRINTF_LIKE(4)
bool column_refuse(Table *table, const Column *column, uint32_t code, const char *format, ...);

/* profile.c */

/* Describes a whole column. The strings go into the arena, and the caller frees the list. */
ColumnProfile column_profile(const Table *table, const Column *column, Arena *strings);
bool profile_has_value(const ColumnProfile *profile, const char *text);

#endif
