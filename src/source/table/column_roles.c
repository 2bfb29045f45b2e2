/* What a column is to a learner: a target, something to test, or only a name for the rows. */
#include "source/table/settle.h"

#include <strings.h>

void column_prepare(Column *column, bool is_target) {
  column->type = column->type_given ? column->type : column->declared;
  column->is_target = is_target;
  column->keep = column->type == TYPE_TEXT ? KEEP_TEXT : KEEP_NUMBERS;
  if (is_target)
    column->keep |= KEEP_TEXT;
  if (is_target || column->case_matters)
    column->keep |= KEEP_SPELLING;
}

static bool named_as_identifier(const char *name) {
  static const char *const NAMES[] = {"id", "index", "row", "no", "no.", "#", "key", "unnamed: 0"};
  for (size_t i = 0; i < COUNT_OF(NAMES); i++)
    if (!strcasecmp(name, NAMES[i]))
      return true;
  const char *end = name + MAX(strlen(name), 3) - 3;
  return *end && (!strcmp(end + 1, "Id") || !strcmp(end + 1, "ID") ||
                  (strchr("_-. ", *end) && !strcasecmp(end + 1, "id")));
}

/* In a table that is sorted by class, a row's number predicts it perfectly, and means nothing. */
static bool numbers_the_rows(const Table *table, const Column *column, const Word *among,
                             size_t rows) {
  double least = INFINITY, most = -INFINITY, previous = NAN;
  size_t steps_of_one = 0, repeats = 0;
  BITSET_EACH (row, among, bitset_words(table->rows)) {
    double number = column_number(column, row);
    if (number != floor(number))
      return false;
    steps_of_one += number == previous + 1;
    repeats += number == previous;
    least = fmin(least, number);
    most = fmax(most, previous = number);
  }
  if (column->names_rows ||
      named_as_identifier(column->shared_name ? column->shared_name : column->name))
    return !repeats && most - least + 1 >= (double)rows;
  return rows >= ENOUGH_CELLS && steps_of_one == rows - 1 && fabs(least) <= 1;
}

bool column_is_identifier(const Table *table, const Column *column, const Word *among) {
  if (column->type_given || column->sparse || *column->unit || table->run->options.all_columns)
    return false;
  size_t rows = bitset_count(among, bitset_words(table->rows));
  return column->type == TYPE_NUMBER ? numbers_the_rows(table, column, among, rows)
                                     : rows >= ENOUGH_CELLS && column->values.count >= rows;
}
