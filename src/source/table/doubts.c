/* Cells that are read as they stand, though their writer probably meant something else. */
#include "source/table/reader.h"

#include <strings.h>

static void doubt(const Table *table, Column *column, size_t value, const char *cause) {
  size_t row = 0;
  while (column_code(column, row) != value + 1)
    row++;
  column->doubted = true;
  run_warn(table->reader->run, "%s:%u: '%.60s' in the column '%s' %s", table->path,
           table->lines.items[row], column->values.items[value], column->name, cause);
}

void doubt_words(const Table *table, Column *column) {
  for (size_t i = 0; !column->doubted && i < column->values.count; i++)
    if (!cell_means_unknown(column->values.items[i]))
      doubt(table, column, i, "is not a number, so it fails every comparison");
}

void doubt_letter_case(const Table *table, Column *column, const char *text) {
  for (size_t i = column->values.count; !column->doubted && i--;)
    if (!strcasecmp(column->values.items[i], text) && strcmp(column->values.items[i], text) != 0)
      doubt(table, column, i, "also occurs in another letter case, which is a different value");
}
