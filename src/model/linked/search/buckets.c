#include "model/linked/search/buckets.h"

#include "base/gap.h"
#include "base/numbers.h"
#include "model/rules/inputs.h"

enum { CELLS_SAMPLED = 1 << 13, COARSE_BOUNDS = 15, MOST_CODES = 12, FEWEST_CELLS_OF_A_VALUE = 3 };
/* In days. Any other whole number can still come from finer_bucketing(). */
static const double USUAL_WINDOWS[] = {1,   3,   7,   14,  30,   60,   90,
                                       120, 180, 365, 730, 1095, 1825, 3650};
enum { FEWEST_USUAL_WINDOWS = 3 };

typedef struct {
  double value;
  size_t cells;
} CellCount;
typedef VEC(CellCount) CellCounts;

Numbers every_tuple(const Tuples *tuples) {
  Numbers all = {0};
  VEC_RESERVE(all, tuple_count(tuples));
  for (; all.count < tuple_count(tuples); all.count++)
    all.items[all.count] = (uint32_t)all.count;
  return all;
}

static double *read_cells(const BoundSchema *bound, const Tuples *tuples, JoinCell cell) {
  Numbers all = every_tuple(tuples);
  double *cells = reallocate(NULL, all.count + 1, sizeof *cells);
  tuples_cells(tuples, bound, cell.row, cell.column, &all, cells);
  VEC_FREE(all);
  return cells;
}

static int by_value(const void *a, const void *b) {
  return COMPARE(((const CellCount *)a)->value, ((const CellCount *)b)->value);
}

static int by_falling_count(const void *a, const void *b) {
  const CellCount *first = a, *second = b;
  return first->cells != second->cells ? COMPARE(second->cells, first->cells) : by_value(a, b);
}

/* The distinct values from `low` to `high`, rising. The sample takes whole examples, so it does not
 * depend on the order of the rows. */
static CellCounts count_values(const Tuples *tuples, const double *cells, double low, double high) {
  size_t within = 0, distinct = 0;
  for (size_t t = 0; t < tuple_count(tuples); t++)
    within += cells[t] >= low && cells[t] <= high;
  CellCounts values = {0};
  for (size_t e = 0; e + 1 < tuples->starts.count; e += 1 + within / CELLS_SAMPLED)
    for (size_t t = tuples->starts.items[e]; t < tuples->starts.items[e + 1]; t++)
      if (cells[t] >= low && cells[t] <= high)
        VEC_PUSH(values, (CellCount){cells[t], 1});
  VEC_SORT(values, by_value);
  VEC_EACH (value, values)
    if (distinct && values.items[distinct - 1].value == value->value)
      values.items[distinct - 1].cells++;
    else
      values.items[distinct++] = *value;
  values.count = distinct;
  return values;
}

static void add_bound(const BoundSchema *bound, Bucketing *bucketing, double low, double high) {
  static const Column AGES = {.type = TYPE_NUMBER};
  bool is_age = bucketing->cell.column == ROW_AGE;
  double number = threshold_between(
      is_age ? &AGES : bound->columns.items[bucketing->cell.column].cells, low, high);
  if (!is_age || number > 0)
    bucketing->bounds[bucketing->count++] = number;
}

/* A round number between each two quantiles, or each two values if there are few. */
static void choose_bounds(const BoundSchema *bound, Bucketing *bucketing, const CellCounts *values,
                          size_t most) {
  size_t total = 0, passed = 0, last = 0;
  VEC_EACH (value, *values)
    total += value->cells;
  for (size_t i = 1; i < values->count && bucketing->count < most; i++) {
    passed += values->items[i - 1].cells;
    if (values->count > most + 1 && i + 1 < values->count && passed * most < total)
      continue;
    add_bound(bound, bucketing, values->items[last].value, values->items[i].value);
    passed = 0;
    last = i;
  }
}

static bool choose_usual_windows(const BoundSchema *bound, Bucketing *bucketing,
                                 const CellCounts *ages) {
  uint32_t time = bound->model->schema->tables.items->time;
  for (size_t i = 0; bound->columns.items[time].type == TYPE_DATE && i < COUNT_OF(USUAL_WINDOWS);
       i++)
    if (USUAL_WINDOWS[i] >= ages->items->value && USUAL_WINDOWS[i] < VEC_LAST(*ages).value)
      bucketing->bounds[bucketing->count++] = USUAL_WINDOWS[i];
  bucketing->count = bucketing->count < FEWEST_USUAL_WINDOWS ? 0 : bucketing->count;
  return bucketing->count;
}

/* This reorders the values. */
static void choose_common_values(Bucketing *bucketing, CellCounts *values) {
  VEC_SORT(*values, by_falling_count);
  size_t count = 0;
  while (count < MIN(values->count, MOST_BOUNDS) &&
         values->items[count].cells >= FEWEST_CELLS_OF_A_VALUE)
    count++;
  values->count = count;
  VEC_SORT(*values, by_value);
  VEC_EACH (value, *values)
    bucketing->bounds[bucketing->count++] = value->value;
}

static void fill_buckets(Bucketing *bucketing, const Tuples *tuples, const double *cells) {
  for (size_t i = bucketing->count; i <= MOST_BOUNDS; i++)
    bucketing->bounds[i] = INFINITY;
  bucketing->buckets = reallocate(NULL, tuple_count(tuples) + 1, 1);
  for (size_t t = 0; t < tuple_count(tuples); t++) {
    uint32_t below = bounds_below(bucketing->bounds, cells[t]);
    bool listed = bucketing->ordered || bucketing->bounds[below] == cells[t];
    bucketing->buckets[t] =
        (uint8_t)(isnan(cells[t]) ? MISSING_BUCKET : 1 + (listed ? below : bucketing->count));
    bucketing->has_missing |=
        isnan(cells[t]) && tuples->rows[bucketing->cell.row].items[t] != NO_ROW;
  }
}

static bool may_be_codes(const CellCounts *values) {
  bool whole = values->count > 2 && values->count <= MOST_CODES;
  VEC_EACH (value, *values)
    whole &= value->value == floor(value->value);
  return whole;
}

size_t make_bucketings(const BoundSchema *bound, const Tuples *tuples, JoinCell cell,
                       Bucketing made[2]) {
  ColumnType type = cell.column == ROW_AGE ? TYPE_ANY : bound->columns.items[cell.column].type;
  double *cells = read_cells(bound, tuples, cell);
  CellCounts values = count_values(tuples, cells, -INFINITY, INFINITY);
  size_t count = 0;
  if (values.count && type != TYPE_TEXT) {
    made[count] = (Bucketing){cell, .ordered = true};
    if (cell.column != ROW_AGE || !choose_usual_windows(bound, &made[count], &values))
      choose_bounds(bound, &made[count], &values, COARSE_BOUNDS);
    count++;
  }
  if (values.count && (type == TYPE_TEXT || (type == TYPE_NUMBER && may_be_codes(&values)))) {
    made[count] = (Bucketing){cell, .ordered = false};
    choose_common_values(&made[count++], &values);
  }
  for (size_t i = 0; i < count; i++)
    fill_buckets(&made[i], tuples, cells);
  VEC_FREE(values);
  free(cells);
  return count;
}

Bucketing finer_bucketing(const BoundSchema *bound, const Tuples *tuples, const Bucketing *coarse,
                          double number) {
  uint32_t below = bounds_below(coarse->bounds, number);
  uint32_t above = MIN(below + (coarse->bounds[below] == number), MOST_BOUNDS);
  double *cells = read_cells(bound, tuples, coarse->cell);
  CellCounts values = count_values(tuples, cells, below ? coarse->bounds[below - 1] : -INFINITY,
                                   coarse->bounds[above]);
  Bucketing finer = {coarse->cell, .ordered = true};
  choose_bounds(bound, &finer, &values, MOST_BOUNDS);
  fill_buckets(&finer, tuples, cells);
  VEC_FREE(values);
  free(cells);
  return finer;
}

RowFilter bound_filter(const Bucketing *bucketing, size_t last, bool above) {
  double number = bucketing->bounds[last - 1];
  if (bucketing->cell.column == ROW_AGE)
    return (RowFilter){bucketing->cell.row, .window = number};
  return (RowFilter){
      bucketing->cell.row,
      .test = {above ? IS_ABOVE : IS_AT_MOST, .subject = bucketing->cell.column, .number = number}};
}

RowFilter values_filter(const BoundSchema *bound, const Bucketing *bucketing,
                        const uint8_t *buckets, size_t count, Arena *arena) {
  uint32_t column = bucketing->cell.column;
  const char *const *by_rank = bound->columns.items[column].texts;
  double *numbers = arena_allocate(arena, count, sizeof *numbers);
  const char **texts = by_rank ? arena_allocate(arena, count, sizeof *texts) : NULL;
  for (size_t i = 0; i < count; i++) {
    numbers[i] = bucketing->bounds[buckets[i] - 1];
    if (texts)
      texts[i] = by_rank[(size_t)numbers[i]];
  }
  return (RowFilter){bucketing->cell.row, .test = texts ? among_texts(column, texts, count)
                                                        : among_numbers(column, numbers, count)};
}

RowFilter missing_filter(const BoundSchema *bound, const Bucketing *bucketing, bool missing) {
  uint32_t column = bucketing->cell.column;
  return (RowFilter){
      bucketing->cell.row,
      .test = {bound->columns.items[column].type == TYPE_TEXT ? IS_PRESENT : IS_NUMBER, missing,
               .subject = column}};
}
