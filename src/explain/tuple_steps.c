#include "explain/tuple_steps.h"

#include "base/numbers.h"
#include "explain/cell_words.h"
#include "model/linked/row_names.h"
#include "model/linked/summary.h"

enum { TUPLES_SHOWN = 5 };

/* Tuples are shown by rising `first`, and then `second`. */
typedef struct {
  uint32_t tuple;
  double first, second;
} RankedTuple;
typedef VEC(RankedTuple) RankedTuples;

static int by_rank(const void *a, const void *b) {
  const RankedTuple *x = a, *y = b;
  return x->first != y->first     ? COMPARE(x->first, y->first)
         : x->second != y->second ? COMPARE(x->second, y->second)
                                  : COMPARE(x->tuple, y->tuple);
}

/* The tuple that gives the result comes first. Otherwise the largest terms do, then the newest. */
static RankedTuple ranked(AggregateFunction function, uint32_t tuple, double term, double age) {
  if (function == AGGREGATE_LATEST)
    return (RankedTuple){tuple, age, -term};
  return (RankedTuple){tuple,
                       function == AGGREGATE_LEAST      ? term
                       : function == AGGREGATE_GREATEST ? -term
                                                        : -fabs(term),
                       age};
}

static uint32_t time_of_row(const BoundSchema *bound, const Aggregate *aggregate, uint32_t row) {
  const Schema *schema = bound->model->schema;
  return schema->tables.items[table_of_row(schema, &aggregate->join, row)].time;
}

/* Those that give the aggregate a term. */
static RankedTuples rank_tuples(const BoundSchema *bound, const Aggregate *aggregate,
                                const Tuples *tuples) {
  SelectedTerms terms = {0};
  terms_select(&terms, tuples, bound, aggregate, true, &(Numbers){(uint32_t[]){0}, 1, 1});
  terms_read(&terms, tuples, bound, aggregate);
  uint32_t dated = aggregate->function == AGGREGATE_LATEST ? aggregate->row
                                                           : subject_row(bound->model, aggregate);
  double *ages = NEW(double, terms.selected.count + 1);
  if (time_of_row(bound, aggregate, dated) != NO_TIME)
    tuples_cells(tuples, bound, dated, ROW_AGE, &terms.selected, ages);
  Summary summary;
  terms_summarise(&terms, tuples, &(Numbers){(uint32_t[]){0}, 1, 1}, &summary);
  for (size_t i = 0; terms.wants_commonest && i < terms.selected.count; i++)
    if (!isnan(terms.terms.items[i]))
      terms.terms.items[i] = terms.terms.items[i] == summary.greatest;
  RankedTuples all = {0};
  for (size_t i = 0; i < terms.selected.count; i++)
    if (!isnan(terms.terms.items[i]))
      VEC_PUSH(all,
               ranked(aggregate->function, terms.selected.items[i], terms.terms.items[i], ages[i]));
  VEC_SORT(all, by_rank);
  free(ages);
  terms_free_selected(&terms);
  return all;
}

static void add_cell(json_t *cells, const BoundColumn *column, const char *name, size_t row) {
  Text word = {0};
  if (has_linked_cell(column, row))
    write_cell_word(&word, column->cells, row);
  json_object_set_new(cells, name, word.count ? json_taking(&word) : json_null());
}

/* Those that the aggregate reads in a row of its join, with its value first. A row's time is among
 * them if it has one, since that is why the example sees it. */
static json_t *cells_read(const BoundSchema *bound, const Aggregate *aggregate, uint32_t place,
                          size_t row) {
  uint32_t table = table_of_row(bound->model->schema, &aggregate->join, place);
  JoinCell read[MOST_CELLS];
  json_t *cells = allocated(json_object());
  bool matters = place == subject_row(bound->model, aggregate);
  for (size_t i = aggregate_cells(aggregate, read); i--;) {
    matters |= read[i].row == place;
    if (read[i].row == place && read[i].column != ROW_AGE)
      add_cell(cells, &bound->columns.items[read[i].column],
               name_in_table(bound->model, table, read[i].column), row);
  }
  uint32_t time = time_of_row(bound, aggregate, place);
  if (time != NO_TIME)
    add_cell(cells, &bound->columns.items[time], name_in_table(bound->model, table, time), row);
  if (!matters)
    json_decref(cells);
  return matters ? cells : NULL;
}

/* Takes the cells. */
static void add_row(json_t *node, Text *line, const BoundSchema *bound, uint32_t table, size_t row,
                    json_t *cells) {
  text_add(line, line->count ? "; " : "");
  write_row_name(line, bound, table, row);
  const char *mark = ": ";
  JSON_FIELDS (name, cell, cells) {
    text_add(line, mark);
    write_word(line, name);
    text_printf(line, json_is_null(cell) ? " is missing" : " = %s", json_string_value(cell));
    mark = ", ";
  }
  field_append(node, "rows",
               json_pack("{ss so so}", "table", bound->model->schema->tables.items[table].name,
                         "key", row_key_json(bound, table, row), "cells", cells));
}

static json_t *new_node(const char *reason) {
  return allocated(json_pack("{ss sb ss}", "goal", "", "holds", true, "reason", reason));
}

static json_t *tuple_node(const BoundSchema *bound, const Aggregate *aggregate,
                          const Tuples *tuples, uint32_t tuple) {
  json_t *node = new_node("rows");
  Text line = {0};
  for (uint32_t place = 1; place <= aggregate->join.count; place++) {
    uint32_t row = tuples->rows[place].items[tuple];
    json_t *cells = cells_read(bound, aggregate, place, row);
    if (cells)
      add_row(node, &line, bound, table_of_row(bound->model->schema, &aggregate->join, place), row,
              cells);
  }
  json_object_set_new(node, "goal", json_taking(&line));
  return node;
}

static json_t *rest_node(size_t count) {
  json_t *node = new_node("more_rows");
  json_object_set_new(node, "goal",
                      count ? json_sprintf("and %zu more", count) : json_string("no such row"));
  field_add(node, "count", (long)count);
  return node;
}

static json_t *own_cell_node(const BoundSchema *bound, uint32_t column, size_t example) {
  json_t *node = new_node("rows"), *cells = allocated(json_object());
  add_cell(cells, &bound->columns.items[column], bound->model->columns.items[column], example);
  Text line = {0};
  add_row(node, &line, bound, 0, example, cells);
  json_object_set_new(node, "goal", json_taking(&line));
  return node;
}

json_t *tuple_steps(const BoundSchema *bound, const Aggregate *aggregate, size_t example) {
  Tuples tuples = {0};
  tuples_join(&tuples, bound, &aggregate->join, (uint32_t[]){(uint32_t)example}, 1, SIZE_MAX);
  RankedTuples all = rank_tuples(bound, aggregate, &tuples);
  json_t *steps = allocated(json_array());
  size_t shown = MIN(all.count, TUPLES_SHOWN);
  for (size_t i = 0; i < shown; i++)
    json_array_append_new(steps, tuple_node(bound, aggregate, &tuples, all.items[i].tuple));
  if (all.count > shown || !all.count)
    json_array_append_new(steps, rest_node(all.count - shown));
  if (aggregate->comparison)
    json_array_append_new(steps, own_cell_node(bound, aggregate->own, example));
  VEC_FREE(all);
  tuples_free(&tuples);
  return steps;
}
