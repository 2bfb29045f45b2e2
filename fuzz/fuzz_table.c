/* CSV, TSV and ARFF, with their cells: read whole to infer the types, and then in batches with
 * those types, as a model would. */
#include "harness.h"

#include "source/table/table.h"

static void check_cells(const Table *table) {
  VEC_EACH (column, table->columns)
    for (size_t row = 0; row < table->rows; row++) {
      Text text = {0};
      REQUIRE(column_code(column, row) <= column->values.count);
      if (!isnan(column_number(column, row)))
        cell_write(&text, column->type, column_number(column, row));
      VEC_FREE(text);
    }
}

static void read_as_learned(Table *learned, const char *path) {
  Table *table = table_open(learned->run, path, FOR_PREDICTION, NULL);
  REQUIRE(table && table->columns.count == learned->columns.count);
  for (size_t i = 0; i < table->columns.count; i++) {
    Column *column = &table->columns.items[i];
    column->expected = column_profile(learned, &learned->columns.items[i], &learned->texts);
    column->type = column->expected.type;
    column->keep = KEEP_NUMBERS | KEEP_TEXT | KEEP_ORIGINAL;
  }
  while (table_read(table, 3) && table->rows)
    check_cells(table);
  table_free(table);
}

static void read_table(Run *run, const char *path) {
  Table *table = table_open(run, path, FOR_LEARNING, NULL);
  REQUIRE(!table == !!run->error);
  if (!table)
    return;
  VEC_EACH (column, table->columns) {
    column->type = column->declared;
    column->is_target = column == &VEC_LAST(table->columns);
    column->keep = column->is_target           ? KEEP_NUMBERS | KEEP_TEXT
                   : column->type == TYPE_TEXT ? KEEP_TEXT
                                               : KEEP_NUMBERS;
  }
  if (table_read(table, SIZE_MAX) && table->rows) {
    check_cells(table);
    read_as_learned(table, path);
  }
  table_free(table);
}

void fuzz(Run *run, const Text *input) {
  if (!input->count)
    return;
  const char *path = strchr("@%", *input->items) ? "input.arff" : "input.csv";
  provide(run, path, input->items, input->count);
  read_table(run, path);
}
