/* One column of a table, for the rows of one batch.
 *
 * A cell is missing, or is a number (as dates and times are), or has a text. Cells arrive as text
 * from any source, and mean nothing until the table has settled the column's type. */
#ifndef LAKATOS_SOURCE_TABLE_COLUMN_H
#define LAKATOS_SOURCE_TABLE_COLUMN_H

#include "base/bitset.h"
#include "source/table/cell.h"

/* What to keep of a column's cells. With KEEP_NUMBERS alone, only other cells keep their text. */
enum {
  KEEP_NUMBERS = 1,
  KEEP_TEXT = 2,
  KEEP_SPELLING = 4, /* without it, `TRUE` and `False` are read in lower case */
  KEEP_BYTES = 8,    /* without it, text is normalised as cell_normalised() does */
  KEEP_ORIGINAL = 16 /* the cell as it was written, for column_original() */
};

/* What a column held when a model was learned from it. */
typedef struct {
  const char *name, *unit;
  ColumnType type;
  unsigned conventions; /* the bit of its decimal mark or its order of dates; 0 if none showed */
  size_t rows, missing; /* 0 rows if nothing was recorded */
  double least, most;   /* NaN without numbers */
  VEC(const char *) values; /* its commonest texts */
  size_t other_values;      /* how many more there were */
} ColumnProfile;

typedef struct {
  char *name;
  char *shared_name;   /* the name in the file, if another column has it too */
  ColumnType declared; /* by the source */
  char *date_pattern;  /* likewise */
  bool label;          /* the source declares that it is a target */
  bool names_rows;     /* it comes first and has no name, as pandas and R write their row names */
  bool case_matters;   /* the source declares values such as True and TRUE */

  /* Set these before reading. When learning, a type that is left open is inferred. */
  unsigned keep;
  ColumnType type;
  bool type_given; /* by --types */
  bool is_target;
  ColumnProfile expected; /* what a model has seen; the column owns only the list of values */

  /* The cells, by slot, up to the last that has a value. A slot is a row, unless the column is
   * sparse. Then slot 0 serves every row but the `listed` ones, which have the later slots. */
  bool sparse;
  Numbers listed;
  VEC(double) numbers;
  VEC(uint8_t) decimals; /* as plain_number() gives them, until the column is settled */
  Numbers codes;         /* 0 for none, else one more than an index into `values` */
  VEC(char *) values;    /* the distinct texts */
  VEC(char *) originals;
  void *code_by_value;

  /* What the batches so far have shown. */
  char unit[UNIT_BYTES];
  unsigned excluded;  /* a bit for each convention under which some cell cannot be read */
  bool was_ambiguous; /* the convention has decided the value of some cell */
  bool was_previewed; /* see column_preview_type() */
  bool was_filled, was_matched;
  bool doubted; /* a warning about its cells has been given */
} Column;

size_t column_sparse_slot(const Column *column, size_t row);
static inline size_t column_slot(const Column *column, size_t row) {
  return column->sparse ? column_sparse_slot(column, row) : row;
}
/* NaN where the cell is not a number. */
static inline double slot_number(const Column *column, size_t slot) {
  return slot < column->numbers.count ? column->numbers.items[slot] : NAN;
}
static inline uint32_t slot_code(const Column *column, size_t slot) {
  return slot < column->codes.count ? column->codes.items[slot] : 0;
}
static inline double column_number(const Column *column, size_t row) {
  return slot_number(column, column_slot(column, row));
}
static inline uint32_t column_code(const Column *column, size_t row) {
  return slot_code(column, column_slot(column, row));
}
/* NULL where no text was kept. */
static inline const char *column_text(const Column *column, size_t row) {
  uint32_t code = column_code(column, row);
  return code ? column->values.items[code - 1] : NULL;
}
static inline const char *column_original(const Column *column, size_t row) {
  return column->originals.items[column_slot(column, row)];
}
/* 0 if no row of the batch has this text. */
uint32_t column_code_of(const Column *column, const char *text);
/* For each code, the number of cells that have that text and no number. Free it. */
size_t *column_count_words(const Column *column);
/* How many different numbers there are, counting no further than `enough`. */
size_t column_distinct_numbers(const Column *column, size_t enough);
/* Sets `result` to the rows of a sparse column whose slots are in `slots`. */
void column_rows_of_slots(const Column *column, const Word *slots, size_t rows, Word *result);

/* For filling and settling a column. Texts live in the arena. */

/* Slots must rise. False if the text is not UTF-8. */
bool column_add(Column *column, size_t slot, const char *text, Arena *texts);
/* The same for a finite number that the source holds in binary, in a column that keeps no text. */
void column_add_number(Column *column, size_t slot, double number, bool is_integer);
/* Gives every number the text that it was read from, and drops the numbers. */
void column_spell_numbers(Column *column, Arena *texts);
void column_set_number(Column *column, size_t slot, double number);
/* Replaces each code by `replacement[code]`, where 0 drops the text, and numbers the values that
 * are left in the order in which they appear. */
void column_recode(Column *column, const uint32_t *replacement);
/* The replacement that changes nothing. Free it. */
uint32_t *column_same_codes(const Column *column);
void column_make_dense(Column *column, size_t rows);
void column_clear(Column *column);
void column_free(Column *column);

#endif
