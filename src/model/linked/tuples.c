#include "model/linked/tuples.h"

#include "base/hash.h"

/* With more groups, fewer labels are lost, and the others tell more of a row's own. */
enum { LABEL_GROUPS = 8 };

/* What an example may see of one table. */
typedef struct {
  const Column *times, *example_times; /* NULL if it has no time */
  bool holds_examples;
} TableView;

static const Column *times_of(const BoundSchema *bound, uint32_t table) {
  uint32_t column = bound->model->schema->tables.items[table].time;
  return column == NO_TIME ? NULL : bound->columns.items[column].cells;
}

static TableView view_of(const BoundSchema *bound, uint32_t table) {
  return (TableView){times_of(bound, table), times_of(bound, 0), table == 0};
}

static inline bool is_visible(const TableView *view, uint32_t example, uint32_t row) {
  if (!view->times)
    return !view->holds_examples || row != example;
  double time = slot_number(view->times, row);
  double age = slot_number(view->example_times, example) - time;
  bool within_its_day = view->times->type == TYPE_DATE && age < DAY_MILLISECONDS;
  return age > 0 && age < INFINITY && !(within_its_day && !has_time_of_day(time));
}

static void join_one(Tuples *tuples, const LinkIndex *index, TableView view, uint32_t from,
                     Numbers *reached) {
  VEC_RESERVE(*reached, tuple_count(tuples));
  reached->count = tuple_count(tuples);
  for (size_t t = 0; t < reached->count; t++) {
    uint32_t source = tuples->rows[from].items[t];
    uint32_t row = source == NO_ROW ? NO_ROW : index->rows[source];
    reached->items[t] =
        row != NO_ROW && is_visible(&view, tuples->rows[0].items[t], row) ? row : NO_ROW;
  }
}

static uint32_t group_of(const LinkIndex *index, uint32_t row) {
  return index->groups && row != NO_ROW ? index->groups[row] : row;
}

static size_t count_children(const Numbers *sources, const LinkIndex *index) {
  size_t count = 0;
  VEC_EACH (source, *sources) {
    uint32_t group = group_of(index, *source);
    count += group == NO_ROW ? 0 : index->starts[group + 1] - index->starts[group];
  }
  return count;
}

/* Each tuple gives way to one for each of its children. `origins` never falls, and may pass its own
 * index, so the rows are not moved in place. */
static void repeat_rows(Tuples *tuples, uint32_t rows, const Numbers *origins) {
  for (Numbers *old = tuples->rows; old < tuples->rows + rows; old++) {
    Numbers repeated = {0};
    VEC_RESERVE(repeated, origins->count);
    VEC_EACH (origin, *origins)
      repeated.items[repeated.count++] = old->items[*origin];
    VEC_FREE(*old);
    *old = repeated;
  }
}

static void join_many(Tuples *tuples, const LinkIndex *index, TableView view, uint32_t from,
                      uint32_t row) {
  Numbers origins = {0}, *reached = &tuples->rows[row];
  uint32_t t = 0;
  VEC_EACH (start, tuples->starts) {
    for (; t < *start; t++) {
      uint32_t source = group_of(index, tuples->rows[from].items[t]);
      uint32_t example = tuples->rows[0].items[t];
      if (source == NO_ROW)
        continue;
      for (uint32_t i = index->starts[source]; i < index->starts[source + 1]; i++)
        if (is_visible(&view, example, index->rows[i])) {
          VEC_PUSH(*reached, index->rows[i]);
          VEC_PUSH(origins, t);
        }
    }
    *start = (uint32_t)origins.count;
  }
  repeat_rows(tuples, row, &origins);
  VEC_FREE(origins);
}

bool tuples_join(Tuples *tuples, const BoundSchema *bound, const JoinSteps *join,
                 const uint32_t *examples, size_t count, size_t most) {
  tuples->join = *join;
  tuples->starts.count = 0;
  for (size_t row = 0; row <= MOST_STEPS; row++)
    tuples->rows[row].count = 0;
  VEC_APPEND(tuples->rows[0], examples, count);
  for (uint32_t i = 0; i <= count; i++)
    VEC_PUSH(tuples->starts, i);
  for (uint32_t row = 1; row <= join->count; row++) {
    JoinStep step = join->steps[row - 1];
    const LinkIndex *index = &bound->links.items[step.link];
    TableView view = view_of(bound, table_of_row(bound->model->schema, join, row));
    if (!index->starts)
      join_one(tuples, index, view, step.from, &tuples->rows[row]);
    else if (count_children(&tuples->rows[step.from], index) <= most)
      join_many(tuples, index, view, step.from, row);
    else
      return false;
  }
  return true;
}

void tuples_free(Tuples *tuples) {
  VEC_FREE(tuples->starts);
  for (size_t row = 0; row <= MOST_STEPS; row++)
    VEC_FREE(tuples->rows[row]);
}

/* Whether the way to this row leads to one row and then to many, as from a pupil to a class and on
 * to its other pupils. A link by value does both. */
static bool passes_shared_row(const Schema *schema, const JoinSteps *join, uint32_t row) {
  bool to_many_later = false;
  for (; row; row = join->steps[row - 1].from) {
    bool to_many = leads_to_many(schema, join, row);
    if ((to_many_later && !to_many) ||
        links_by_value(&schema->links.items[join->steps[row - 1].link]))
      return true;
    to_many_later |= to_many;
  }
  return false;
}

static uint32_t label_group(uint32_t row) {
  return (uint32_t)(hash_bytes(&row, sizeof row) % LABEL_GROUPS);
}

/* Pupils of one class see the same labels but for their own, so the share that each sees would give
 * its own away. In learning, each therefore misses the labels of a whole random group, which it
 * shares with pupils of every label. */
static bool label_is_hidden(const BoundSchema *bound, bool by_group, uint32_t example,
                            uint32_t row) {
  return (bound->training && !bitset_has(bound->training, row)) ||
         (by_group && label_group(row) == label_group(example));
}

static void hide_labels(const Tuples *tuples, const BoundSchema *bound, uint32_t row,
                        const Numbers *selected, double *cells) {
  bool by_group = bound->hides_own_group && !times_of(bound, 0) &&
                  passes_shared_row(bound->model->schema, &tuples->join, row);
  for (size_t i = 0; i < selected->count; i++) {
    uint32_t t = selected->items[i];
    if (!isnan(cells[i]) &&
        label_is_hidden(bound, by_group, tuples->rows[0].items[t], tuples->rows[row].items[t]))
      cells[i] = NAN;
  }
}

static void read_ages(const Tuples *tuples, const BoundSchema *bound, uint32_t row,
                      const Numbers *selected, double *ages) {
  TableView view = view_of(bound, table_of_row(bound->model->schema, &tuples->join, row));
  double unit = view.times->type == TYPE_DATE ? DAY_MILLISECONDS : 1;
  VEC_EACH (t, *selected)
    *ages++ = (slot_number(view.example_times, tuples->rows[0].items[*t]) -
               slot_number(view.times, tuples->rows[row].items[*t])) /
              unit;
}

/* NO_ROW lies past the end of every column, and so reads as missing. */
void tuples_cells(const Tuples *tuples, const BoundSchema *bound, uint32_t row, uint32_t column,
                  const Numbers *selected, double *cells) {
  if (column == ROW_AGE) {
    read_ages(tuples, bound, row, selected, cells);
    return;
  }
  const BoundColumn *read = &bound->columns.items[column];
  const uint32_t *rows = tuples->rows[row].items;
  for (size_t i = 0; read->ranks && i < selected->count; i++) {
    uint32_t code = slot_code(read->cells, rows[selected->items[i]]);
    cells[i] = code ? (double)read->ranks[code] : NAN;
  }
  for (size_t i = 0; !read->ranks && i < selected->count; i++) {
    double number = slot_number(read->cells, rows[selected->items[i]]);
    cells[i] = isinf(number) ? NAN : number;
  }
  if (read->is_label)
    hide_labels(tuples, bound, row, selected, cells);
}

/* The filter's test, on what tuples_cells() gives. The caller frees `ranks`. */
static Condition test_on_cells(const BoundSchema *bound, const RowFilter *filter, double **ranks) {
  const Condition *test = &filter->test;
  if (filter->window > 0)
    return (Condition){IS_AT_MOST, .number = filter->window};
  if (!tests_text(test))
    return *test;
  const BoundColumn *column = &bound->columns.items[test->subject];
  size_t count = 0;
  *ranks = NEW(double, test->count + 1);
  for (size_t i = 0; i < MAX(test->count, 1); i++) {
    uint32_t code = column_code_of(column->cells, test->count ? test->texts[i] : test->text);
    if (code)
      (*ranks)[count++] = column->ranks[code];
  }
  Condition among = among_numbers(test->subject, *ranks, count);
  among.negated = test->negated;
  return among;
}

static void keep_passing(const Tuples *tuples, const BoundSchema *bound, const RowFilter *filter,
                         Numbers *selected) {
  double *cells = reallocate(NULL, selected->count + 1, sizeof *cells), *ranks = NULL;
  Condition test = test_on_cells(bound, filter, &ranks);
  tuples_cells(tuples, bound, filter->row, filter_column(filter), selected, cells);
  size_t kept = 0;
  for (size_t i = 0; i < selected->count; i++) {
    selected->items[kept] = selected->items[i];
    kept += cell_passes(&test, NULL, cells[i]);
  }
  selected->count = kept;
  free(cells);
  free(ranks);
}

static void keep_with_row(const Tuples *tuples, uint32_t row, Numbers *selected) {
  size_t kept = 0;
  VEC_EACH (t, *selected) {
    selected->items[kept] = *t;
    kept += tuples->rows[row].items[*t] != NO_ROW;
  }
  selected->count = kept;
}

/* A missing row has missing cells, so only a negated test or a count needs to look for it. */
void tuples_filter(const Tuples *tuples, const BoundSchema *bound, const Aggregate *aggregate,
                   bool whole, Numbers *selected) {
  for (uint32_t row = 1; whole && row <= tuples->join.count; row++)
    keep_with_row(tuples, row, selected);
  for (const RowFilter *filter = aggregate->filters;
       filter < aggregate->filters + aggregate->filter_count; filter++) {
    if (filter->test.negated)
      keep_with_row(tuples, filter->row, selected);
    keep_passing(tuples, bound, filter, selected);
  }
}

void tuples_terms(const Tuples *tuples, const BoundSchema *bound, const Aggregate *aggregate,
                  const Numbers *selected, double *terms) {
  if (takes_value(aggregate)) {
    tuples_cells(tuples, bound, aggregate->row, aggregate->value, selected, terms);
    return;
  }
  if (aggregate->function == AGGREGATE_COUNT) {
    for (size_t i = 0; i < selected->count; i++)
      terms[i] = 1;
    return;
  }
  double *ranks = NULL;
  Condition test = test_on_cells(bound, &aggregate->counted, &ranks);
  tuples_cells(tuples, bound, aggregate->counted.row, test.subject, selected, terms);
  for (size_t i = 0; i < selected->count; i++)
    terms[i] = isnan(terms[i]) ? NAN : (double)cell_passes(&test, NULL, terms[i]);
  free(ranks);
}
