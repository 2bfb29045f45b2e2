#include "model/linked/computed_columns.h"

#include "model/linked/summary.h"
#include "runtime/threads.h"

/* The tuples of so many examples usually stay in the cache. */
enum { EXAMPLES_AT_ONCE = 256 };

typedef struct {
  const BoundSchema *bound;
  const Aggregate *aggregates;
  size_t count, rows;
  Numbers order; /* of the aggregates, with those of one join together */
  Column **columns;
} ColumnFiller;

static int compare_joins(const JoinSteps *a, const JoinSteps *b) {
  return a->count != b->count ? (int)a->count - (int)b->count
                              : memcmp(a->steps, b->steps, a->count * sizeof *a->steps);
}

static int by_join(const void *a, const void *b, void *aggregates) {
  const Aggregate *all = aggregates;
  return compare_joins(&all[*(const uint32_t *)a].join, &all[*(const uint32_t *)b].join);
}

static void fill_rows(void *data, size_t index, size_t worker) {
  (void)worker;
  const ColumnFiller *filler = data;
  const BoundSchema *bound = filler->bound;
  size_t first = index * EXAMPLES_AT_ONCE, count = MIN(filler->rows - first, EXAMPLES_AT_ONCE);
  uint32_t rows[EXAMPLES_AT_ONCE], places[EXAMPLES_AT_ONCE];
  for (uint32_t i = 0; i < count; i++)
    rows[i] = (uint32_t)first + (places[i] = i);
  Numbers examples = {places, count, count};
  Summary summaries[EXAMPLES_AT_ONCE];
  Tuples tuples = {0};
  SelectedTerms terms = {0};
  for (size_t k = 0; k < filler->count && !run_stopped(bound->database->run); k++) {
    const Aggregate *aggregate = &filler->aggregates[filler->order.items[k]];
    if (!k || compare_joins(&tuples.join, &aggregate->join))
      tuples_join(&tuples, bound, &aggregate->join, rows, count, SIZE_MAX);
    terms_select(&terms, &tuples, bound, aggregate, true, &examples);
    terms_read(&terms, &tuples, bound, aggregate);
    terms_summarise(&terms, &tuples, &examples, summaries);
    double *results = filler->columns[filler->order.items[k]]->numbers.items + first;
    for (size_t i = 0; i < count; i++)
      results[i] = summary_result(&summaries[i], aggregate->function);
    finish_results(bound, aggregate, rows, count, results);
  }
  terms_free_selected(&terms);
  tuples_free(&tuples);
}

static Column *clear_column(const BoundSchema *bound, const Aggregate *aggregate) {
  Table *table = bound_table(bound, 0)->table;
  Column *column = table_find(table, bound->model->columns.items[aggregate->column]);
  column_clear(column);
  column->type = aggregate_type(bound->model, aggregate);
  for (size_t row = 0; row < table->rows; row++)
    column_set_number(column, row, NAN);
  return column;
}

static void spell_ranks(Table *table, Column *column, const BoundColumn *source) {
  column->keep |= KEEP_TEXT | KEEP_SPELLING | KEEP_BYTES;
  for (size_t row = 0; row < table->rows; row++)
    if (!isnan(column->numbers.items[row]))
      column_add(column, row, source->texts[(size_t)column->numbers.items[row]], &table->texts);
  VEC_FREE(column->numbers);
}

void compute_columns(const BoundSchema *bound, const Aggregate *aggregates, size_t count) {
  Table *table = bound_table(bound, 0)->table;
  if (!count)
    return;
  ColumnFiller filler = {bound, aggregates, count, table->rows, .columns = NEW(Column *, count)};
  for (uint32_t i = 0; i < count; i++) {
    filler.columns[i] = clear_column(bound, &aggregates[i]);
    VEC_PUSH(filler.order, i);
  }
  qsort_r(filler.order.items, count, sizeof *filler.order.items, by_join, (void *)aggregates);
  parallel_for(table->run, (table->rows + EXAMPLES_AT_ONCE - 1) / EXAMPLES_AT_ONCE, fill_rows,
               &filler);
  for (size_t i = 0; i < count; i++)
    if (filler.columns[i]->type == TYPE_TEXT)
      spell_ranks(table, filler.columns[i], &bound->columns.items[aggregates[i].value]);
  VEC_FREE(filler.order);
  free(filler.columns);
}
