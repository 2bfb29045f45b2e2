/* How many times each row counts. */
#include "source/table/table.h"

Column *table_keep_weights(Table *table) {
  Run *run = table->run;
  Column *column = table_require(run, table, run->options.weights);
  if (column && column->is_target) {
    run_fail(run, LAKATOS_BAD_USAGE, "--weights names the target '%s'", column->name);
    return NULL;
  }
  if (column) {
    column->type = TYPE_NUMBER;
    column->keep |= KEEP_NUMBERS;
  }
  return column;
}

double *table_row_weights(const Table *table, const Column *column, const Word *rows) {
  double total = 0, *weights = NEW(double, table->rows);
  BITSET_EACH (row, rows, bitset_words(table->rows)) {
    weights[row] = row < table->weights.count ? table->weights.items[row] : 1;
    total += weights[row] *= column ? column_number(column, row) : 1;
    if (!(weights[row] >= 0) || !isfinite(total)) {
      run_bad_input(table->run, table->path, table->lines.items[row],
                    "this row's weight must be a finite number from 0 up");
      free(weights);
      return NULL;
    }
  }
  return weights;
}

bool weights_as_evidence(const Table *table, Word *rows, double **weights) {
  size_t words = bitset_words(table->rows);
  double total = 0, *own = *weights;
  BITSET_EACH (row, rows, words) {
    total += own[row];
    if (own[row] == 0)
      bitset_remove(rows, row);
  }
  double mean = fmin(1, total / (double)bitset_count(rows, words));
  bool all_one = true;
  BITSET_EACH (row, rows, words) {
    own[row] /= mean;
    all_one &= fabs(own[row] - 1) < 1e-9;
  }
  if (all_one) {
    free(own);
    *weights = NULL;
  }
  return total > 0 || run_bad_input(table->run, table->path, 0, "every row has the weight 0");
}
