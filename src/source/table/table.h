/* Tables, held by column and read in batches.
 *
 * A cell is missing (empty or `?`), or has a text; a text that reads as a number is one as well.
 * Columns have no types, so a file means the same whichever of its rows are read. */
#ifndef LAKATOS_SOURCE_TABLE_TABLE_H
#define LAKATOS_SOURCE_TABLE_TABLE_H

#include "runtime/run.h"

#include <math.h>

/* What to keep of a column's cells. With KEEP_NUMBERS alone, only other cells keep their text. */
enum {
  KEEP_NUMBERS = 1,
  KEEP_TEXT = 2,
  KEEP_SPELLING = 4 /* without it, `TRUE` and `False` are read in lower case */
};

typedef struct {
  char *name;
  unsigned keep;
  bool nominal; /* the file declares that its values are categories */
  bool label;   /* the file declares that it is a target */
  bool doubted; /* a warning about its cells has been given */
  /* These two end at the last row that has a value. */
  VEC(double) numbers;
  Numbers codes;      /* 0 for none, else one more than an index into `values` */
  VEC(char *) values; /* the distinct texts of this batch */
  void *code_by_value;
} Column;

typedef struct {
  char *path;
  VEC(Column) columns;
  size_t rows;   /* in this batch */
  Numbers lines; /* where each row is in the file */
  Arena texts;
  struct Reader *reader;
} Table;

/* Reads the header of a CSV, TSV or ARFF file; NULL after failing the run. Then set each wanted
 * column's `keep`, and read. */
Table *table_open(Run *run, const char *path);
/* Replaces the rows with the next `most`; none are left when `rows` is 0. False if the run failed
 * or was stopped. */
bool table_read(Table *table, size_t most);
void table_free(Table *table);

/* By exact name, or else by the only name that differs in letter case; NULL if there is none. */
Column *table_find(const Table *table, const char *name);
/* The same, but a missing column fails the run with the nearest name. */
Column *table_require(Run *run, const Table *table, const char *name);
/* Appends the indices of the columns that `names` lists between commas. */
bool table_find_list(Run *run, const Table *table, const char *names, Numbers *found);

/* NaN where the cell is not a number. */
static inline double column_number(const Column *column, size_t row) {
  return row < column->numbers.count ? column->numbers.items[row] : NAN;
}
static inline uint32_t column_code(const Column *column, size_t row) {
  return row < column->codes.count ? column->codes.items[row] : 0;
}
/* NULL where no text was kept. */
static inline const char *column_text(const Column *column, size_t row) {
  uint32_t code = column_code(column, row);
  return code ? column->values.items[code - 1] : NULL;
}
/* 0 if no row of the batch has this text. */
uint32_t column_code_of(const Column *column, const char *text);

/* doubts.c: these warn, once for a column, of a cell in the batch that is probably a slip: a word
 * among numbers, or a value that differs from `text` only in letter case. */
void doubt_words(const Table *table, Column *column);
void doubt_letter_case(const Table *table, Column *column, const char *text);

/* The text that a cell has without KEEP_SPELLING. */
const char *cell_spelling(const char *text);
/* Whether a text is one of the usual ways to say that a number is unknown, such as `NA`. */
bool cell_means_unknown(const char *text);
/* Reads a finite number as spreadsheets write them; NaN otherwise. `decimal_comma` settles
 * which of 1,234 and 1.234 is the fraction. */
double cell_number(const char *text, bool decimal_comma);

#endif
