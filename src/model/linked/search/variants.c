#include "model/linked/search/variants.h"

#include "model/model_columns.h"

/* In steps: handling one tuple, and finishing, binning and judging one value. */
static const double TUPLE_STEPS = 6, VALUE_STEPS = 14, VARIANT_STEPS = 2000;
/* Choosing one of a few thresholds, values or functions, and then a finer threshold. */
static const double CHOICE_BITS = 3, FINE_BITS = 3;

void variant_maker_free(VariantMaker *maker) {
  terms_free_selected(&maker->terms);
  VEC_FREE(maker->summaries);
  VEC_FREE(maker->values);
}

static const Bucketing *find_cell(const JoinPath *path, JoinCell wanted, bool ordered) {
  VEC_EACH (cell, path->cells)
    if (cell->cell.row == wanted.row && cell->cell.column == wanted.column &&
        cell->ordered == ordered)
      return cell;
  return NULL;
}

static double filter_bits(const JoinPath *path, const RowFilter *filter) {
  const Bucketing *values = find_cell(path, (JoinCell){filter->row, filter_column(filter)}, false);
  double cell = filter->window > 0 ? 0 : log2((double)path->cells.count);
  if (!values || (!tests_text(&filter->test) && !filter->test.count))
    return 1 + cell + CHOICE_BITS;
  size_t chosen = MAX(filter->test.count, 1);
  double bits = 1 + cell + 2 * log2((double)chosen);
  for (size_t i = 0; i < chosen; i++)
    bits += log2((double)(values->count - i) / (double)(i + 1));
  return bits;
}

double proposal_bits(const FullSchema *full, const PathAggregate *proposal) {
  const JoinPath *path = proposal->path;
  const Aggregate *aggregate = &proposal->aggregate;
  double bits = path->bits + (proposal->is_fine ? FINE_BITS : 0);
  for (size_t i = 0; i < aggregate->filter_count; i++)
    bits += filter_bits(path, &aggregate->filters[i]);
  if (aggregate->function == AGGREGATE_SHARE)
    bits += filter_bits(path, &aggregate->counted);
  if (takes_value(aggregate))
    bits += log2((double)path->cells.count) + (path->chain ? CHOICE_BITS : 0);
  if (!isnan(proposal->text))
    bits += CHOICE_BITS;
  /* A difference says more plainly than a quotient which is the greater. */
  bits += aggregate->comparison == OVER_OWN;
  return bits + (aggregate->comparison ? CHOICE_BITS + log2((double)full->own.count) : 0);
}

static void select_tuples(VariantMaker *maker, const PathAggregate *proposal) {
  terms_select(&maker->terms, &proposal->path->tuples, &maker->full->bound, &proposal->aggregate,
               false, &maker->node->examples);
  maker->steps += TUPLE_STEPS * (1 + proposal->aggregate.filter_count) *
                  proposal->path->tuples_each * (double)maker->node->examples.count;
}

static void read_terms(VariantMaker *maker, const PathAggregate *proposal) {
  terms_read(&maker->terms, &proposal->path->tuples, &maker->full->bound, &proposal->aggregate);
  maker->steps += TUPLE_STEPS * (double)maker->terms.selected.count;
}

static void summarise(VariantMaker *maker, const PathAggregate *proposal) {
  read_terms(maker, proposal);
  VEC_RESERVE(maker->summaries, maker->node->examples.count);
  terms_summarise(&maker->terms, &proposal->path->tuples, &maker->node->examples,
                  maker->summaries.items);
}

static double *results_of(VariantMaker *maker, AggregateFunction function) {
  VEC_RESERVE(maker->values, maker->node->examples.count);
  for (size_t i = 0; i < maker->node->examples.count; i++)
    maker->values.items[i] = summary_result(&maker->summaries.items[i], function);
  return maker->values.items;
}

static void finish_values(VariantMaker *maker, const PathAggregate *proposal, double *values) {
  const Numbers *rows = &maker->node->rows;
  finish_results(&maker->full->bound, &proposal->aggregate, rows->items, rows->count, values);
  for (size_t i = 0; !isnan(proposal->text) && i < rows->count; i++)
    values[i] = values[i] == proposal->text;
  maker->steps += VARIANT_STEPS + VALUE_STEPS * (double)rows->count;
}

const double *proposal_values(VariantMaker *maker, const PathAggregate *proposal) {
  select_tuples(maker, proposal);
  summarise(maker, proposal);
  finish_values(maker, proposal, results_of(maker, proposal->aggregate.function));
  return maker->values.items;
}

void offer_variant(VariantMaker *maker, const PathAggregate *variant, double *values) {
  finish_values(maker, variant, values);
  maker->take(maker, variant, values);
}

static bool has_time(const VariantMaker *maker, const JoinPath *path, uint32_t row) {
  const Schema *schema = maker->full->model.schema;
  return schema->tables.items[table_of_row(schema, &path->tuples.join, row)].time != NO_TIME;
}

static bool function_applies(const VariantMaker *maker, const PathAggregate *variant,
                             const Bucketing *cell) {
  AggregateFunction function = variant->aggregate.function;
  ColumnType type = aggregate_type(&maker->full->model, &variant->aggregate);
  bool is_age = cell->cell.column == ROW_AGE;
  /* Of two values, a share says more. */
  if (function == AGGREGATE_COMMONEST)
    return variant->path->chain && !cell->ordered && cell->count > 2;
  if ((type == TYPE_TEXT) == cell->ordered)
    return false;
  if (!variant->path->chain || function == AGGREGATE_VALUE)
    return !variant->path->chain && function == AGGREGATE_VALUE;
  if (function == AGGREGATE_LATEST)
    return !is_age && has_time(maker, variant->path, cell->cell.row);
  return function > AGGREGATE_MEAN ? type != TYPE_TEXT
                                   : type == TYPE_NUMBER && !(is_age && function == AGGREGATE_SUM);
}

/* The last function that applies, but for the commonest, reads all that the others need. */
static void offer_functions_of(VariantMaker *maker, PathAggregate variant, const Bucketing *cell) {
  variant.aggregate.row = cell->cell.row;
  variant.aggregate.value = cell->cell.column;
  bool summarised = false;
  for (AggregateFunction function = AGGREGATE_VALUE; function >= AGGREGATE_SUM; function--) {
    variant.aggregate.function = function;
    if (!function_applies(maker, &variant, cell))
      continue;
    if (!summarised)
      summarise(maker, &variant);
    summarised = function != AGGREGATE_COMMONEST;
    for (size_t i = 0; i < (cell->ordered ? 1 : cell->count); i++) {
      variant.text = cell->ordered ? NAN : cell->bounds[i];
      offer_variant(maker, &variant, results_of(maker, function));
    }
  }
}

void vary_function(VariantMaker *maker, const PathAggregate *parent) {
  const JoinPath *path = parent->path;
  PathAggregate count = *parent;
  count.aggregate.function = AGGREGATE_COUNT;
  count.text = NAN;
  count.aggregate.comparison = NOT_COMPARED;
  select_tuples(maker, &count);
  if (path->chain) {
    summarise(maker, &count);
    offer_variant(maker, &count, results_of(maker, AGGREGATE_COUNT));
    VEC_EACH (cell, path->cells)
      if (cell->cell.column != ROW_AGE && row_is_at_end(path, cell->cell.row))
        offer_filters(maker, &count, cell, true);
  }
  VEC_EACH (cell, path->cells)
    if (row_is_at_end(path, cell->cell.row) || cell->cell.column == ROW_AGE)
      offer_functions_of(maker, count, cell);
}

void vary_by_adding(VariantMaker *maker, const PathAggregate *parent) {
  const JoinPath *path = parent->path;
  if (!path->chain || parent->aggregate.filter_count == MOST_FILTERS ||
      parent->aggregate.function == AGGREGATE_COMMONEST)
    return;
  select_tuples(maker, parent);
  read_terms(maker, parent);
  VEC_EACH (cell, path->cells)
    if (!maker->is_coarse || row_is_at_end(path, cell->cell.row))
      offer_filters(maker, parent, cell, false);
}

static void offer_finer_bounds(VariantMaker *maker, PathAggregate parent, const Bucketing *coarse,
                               double number, bool as_share) {
  Bucketing finer = finer_bucketing(&maker->full->bound, &parent.path->tuples, coarse, number);
  maker->steps += 4 * TUPLE_STEPS * (double)tuple_count(&parent.path->tuples);
  parent.is_fine = true;
  offer_filters(maker, &parent, &finer, as_share);
  free(finer.buckets);
}

/* `parent` lacks the filter. */
static void offer_in_place_of(VariantMaker *maker, const PathAggregate *parent,
                              const RowFilter *filter, bool as_share) {
  bool is_bound =
      filter->window > 0 || filter->test.kind == IS_AT_MOST || filter->test.kind == IS_ABOVE;
  const Bucketing *cell =
      find_cell(parent->path, (JoinCell){filter->row, filter_column(filter)}, is_bound);
  if (!cell || parent->aggregate.function == AGGREGATE_COMMONEST)
    return;
  select_tuples(maker, parent);
  read_terms(maker, parent);
  if (!as_share)
    offer_filters(maker, parent, cell, false);
  if (is_bound)
    offer_finer_bounds(maker, *parent, cell,
                       filter->window > 0 ? filter->window : filter->test.number, as_share);
}

static PathAggregate without_filter(const PathAggregate *parent, size_t index) {
  PathAggregate shorter = *parent;
  Aggregate *aggregate = &shorter.aggregate;
  memmove(aggregate->filters + index, aggregate->filters + index + 1,
          (--aggregate->filter_count - index) * sizeof *aggregate->filters);
  shorter.is_fine &= aggregate->filter_count > 0;
  return shorter;
}

/* A count of dear items may stand in for their total price, which no single change would reach. */
static void offer_filtered_cell(VariantMaker *maker, PathAggregate shorter,
                                const RowFilter *filter) {
  const Bucketing *cell =
      find_cell(shorter.path, (JoinCell){filter->row, filter_column(filter)}, true);
  if (!cell || !row_is_at_end(shorter.path, filter->row))
    return;
  shorter.aggregate.comparison = NOT_COMPARED;
  select_tuples(maker, &shorter);
  offer_functions_of(maker, shorter, cell);
}

/* The share's condition is moved, or becomes a filter. */
static void vary_share(VariantMaker *maker, const PathAggregate *share) {
  PathAggregate count = *share;
  count.aggregate.function = AGGREGATE_COUNT;
  offer_in_place_of(maker, &count, &share->aggregate.counted, true);
  if (count.aggregate.filter_count == MOST_FILTERS ||
      !add_filter(&count.aggregate, share->aggregate.counted, maker->arena))
    return;
  vary_function(maker, &count);
  for (size_t i = 0; i < count.aggregate.filter_count; i++)
    offer_filtered_cell(maker, without_filter(&count, i), &count.aggregate.filters[i]);
}

void vary_filters(VariantMaker *maker, const PathAggregate *parent) {
  const Aggregate *aggregate = &parent->aggregate;
  for (size_t i = 0; i < aggregate->filter_count; i++) {
    PathAggregate shorter = without_filter(parent, i);
    maker->take(maker, &shorter, proposal_values(maker, &shorter));
    offer_in_place_of(maker, &shorter, &aggregate->filters[i], false);
    offer_filtered_cell(maker, shorter, &aggregate->filters[i]);
  }
  if (aggregate->function == AGGREGATE_SHARE)
    vary_share(maker, parent);
}

/* A count of cards has nothing to do with an amount of money. Quantities are taken to be of one
 * kind if the results are usually within so many times the column's size. */
static bool are_comparable(const VariantMaker *maker, const double *results, uint32_t own) {
  enum { MOST_TIMES = 20 };
  const BoundColumn *column = &maker->full->bound.columns.items[own];
  size_t known = 0, near = 0;
  for (size_t i = 0; column->type == TYPE_NUMBER && i < maker->node->rows.count; i++) {
    double ratio = fabs(results[i] / slot_number(column->cells, maker->node->rows.items[i]));
    known += ratio > 0;
    near += ratio >= 1.0 / MOST_TIMES && ratio <= MOST_TIMES;
  }
  return 2 * near > known;
}

void vary_comparison(VariantMaker *maker, const PathAggregate *parent) {
  PathAggregate variant = *parent;
  Aggregate *aggregate = &variant.aggregate;
  if (aggregate_type(&maker->full->model, aggregate) != TYPE_NUMBER || !isnan(parent->text) ||
      aggregate->function == AGGREGATE_SHARE || (takes_value(aggregate) && !aggregate->row))
    return;
  select_tuples(maker, parent);
  summarise(maker, parent);
  aggregate->comparison = NOT_COMPARED;
  if (parent->aggregate.comparison)
    offer_variant(maker, &variant, results_of(maker, aggregate->function));
  VEC_EACH (own, maker->full->own) {
    if (!are_comparable(maker, results_of(maker, aggregate->function), *own))
      continue;
    aggregate->own = *own;
    for (aggregate->comparison = MINUS_OWN; aggregate->comparison <= OVER_OWN;
         aggregate->comparison++)
      offer_variant(maker, &variant, results_of(maker, aggregate->function));
  }
}
