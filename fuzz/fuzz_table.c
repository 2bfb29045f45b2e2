/* CSV, TSV and ARFF, with their cells. */
#include "harness.h"

#include "source/table/table.h"

static void read_table(Run *run, const char *path) {
  Table *table = table_open(run, path, FOR_LEARNING, NULL);
  REQUIRE(!table == !!run->error);
  if (!table)
    return;
  VEC_EACH (column, table->columns)
    column->keep = KEEP_NUMBERS | KEEP_TEXT;
  while (table_read(table, 3) && table->rows)
    VEC_EACH (column, table->columns)
      for (size_t row = 0; row < table->rows; row++)
        REQUIRE(column_code(column, row) <= column->values.count);
  table_free(table);
}

void fuzz(Run *run, const Text *input) {
  if (!input->count)
    return;
  const char *path = strchr("@%", *input->items) ? "input.arff" : "input.csv";
  provide(run, path, input->items, input->count);
  read_table(run, path);
}
