#include "model/linked/linked_dataset.h"

#include "base/numbers.h"
#include "model/linked/computed_columns.h"
#include "model/linked/search/aggregate_search.h"
#include "model/points.h"

/* The learner's time grows with the cells that it is offered. */
enum { FEWEST_OFFERED = 24, MOST_OFFERED = 200 };
static const double CELLS_OFFERED = 2e7;

bool linked_dataset_read(Run *run, const char *path, Dataset *dataset) {
  RelationalDatabase *database = database_load(run, path);
  if (!database)
    return false;
  const DatabaseTable *examples = &database->tables.items[database->target];
  Table *table = examples->table;
  /* Columns are held by address. A fold's are offered beside those of the whole model. */
  VEC_RESERVE(table->columns, table->columns.count + 2 * (size_t)MOST_OFFERED);
  *dataset = (Dataset){table, database->target_columns, .linked = NEW(LinkedTables, 1)};
  VEC_APPEND(dataset->features, examples->attributes.items, examples->attributes.count);
  dataset->linked->stored_columns = table->columns.count;
  dataset->linked->stored_features = dataset->features.count;
  if (!dataset_take_rows(run, dataset,
                         database->weights == NO_COLUMN ? NULL
                                                        : &table->columns.items[database->weights]))
    return false;
  full_schema_build(&dataset->linked->full, database);
  return true;
}

/* Returns the index of the table's column with this name, and adds it if it is new. */
static uint32_t column_named(Table *table, const char *name) {
  uint32_t index = 0;
  while (index < table->columns.count && strcmp(table->columns.items[index].name, name) != 0)
    index++;
  if (index == table->columns.count)
    table_add_column(table, name, 0);
  return index;
}

static bool reads_labels(const BoundSchema *bound, const Aggregate *aggregate) {
  JoinCell cells[MOST_CELLS];
  for (size_t i = aggregate_cells(aggregate, cells); i--;)
    if (cells[i].column != ROW_AGE && bound->columns.items[cells[i].column].is_label)
      return true;
  return false;
}

static ComputedFeature describe_feature(const BoundSchema *bound, const FoundAggregate *found) {
  const Aggregate *aggregate = &found->aggregate;
  /* The rules of every class share this one. */
  if (aggregate->function == AGGREGATE_COMMONEST && reads_labels(bound, aggregate) &&
      !aggregate->filter_count)
    return (ComputedFeature){0};
  return (ComputedFeature){found->bits, aggregate_size(aggregate),
                           aggregate->function < AGGREGATE_LATEST || aggregate->comparison};
}

/* An aggregate is known by its name, so one whose name is taken is left out. */
static void offer(Dataset *dataset, const FoundAggregate *found) {
  LinkedTables *linked = dataset->linked;
  Model *full = &linked->full.model;
  Text name = {0};
  write_aggregate_phrase(&name, full, &found->aggregate);
  uint32_t column = column_named(dataset->table, name.items);
  if (column >= linked->stored_columns && numbers_include(&dataset->features, column)) {
    VEC_PUSH(linked->offered, found->aggregate);
    VEC_LAST(linked->offered).column = model_column(full, name.items);
    dataset->computed[dataset->features.count - 1] = describe_feature(&linked->full.bound, found);
  }
  VEC_FREE(name);
}

static void offer_aggregates(Dataset *dataset, const Word *training) {
  LinkedTables *linked = dataset->linked;
  BoundSchema *bound = &linked->full.bound;
  bound->training = training;
  bound->hides_own_group = true;
  FoundAggregates found = search_aggregates(&linked->full, dataset, training);
  size_t most = (size_t)fmax(FEWEST_OFFERED,
                             fmin(MOST_OFFERED, CELLS_OFFERED / (double)dataset->table->rows));
  linked->offered.count = 0;
  dataset->features.count = linked->stored_features;
  free(dataset->computed);
  dataset->computed = NEW(ComputedFeature, linked->stored_features + most);
  for (size_t i = 0; i < found.count && linked->offered.count < most; i++)
    offer(dataset, &found.items[i]);
  VEC_FREE(found);
  compute_columns(bound, linked->offered.items, linked->offered.count);
  if (run_stopped(dataset->table->run))
    dataset->features.count = linked->stored_features;
}

/* The model's first columns are the features. */
static Numbers tested_aggregates(const LinkedTables *linked, const Model *model) {
  Numbers tested = {0};
  VEC_EACH (index, model->order)
    VEC_EACH (rule, model->concepts.items[*index].rules)
      VEC_EACH (test, rule->body)
        if (test->kind != IS_CONCEPT && test->subject >= linked->stored_features)
          numbers_include(&tested, test->subject - (uint32_t)linked->stored_features);
  return tested;
}

static void adopt_tested(const LinkedTables *linked, Model *model) {
  Numbers tested = tested_aggregates(linked, model);
  adopt_examples(&linked->full, model);
  VEC_EACH (index, tested)
    adopt_aggregate(&linked->full, linked->offered.items[*index], model);
  VEC_FREE(tested);
}

/* The learners count only their rules, so their bound is lowered until the whole fits. */
bool induce_linked(Run *run, Dataset *dataset, const Word *training, Model *model, Inducer induce) {
  enum { SMALLEST_TEST = 4 }; /* for a target: a rule with a condition, and one for the rest */
  offer_aggregates(dataset, training);
  if (!dataset->features.count && !run_stopped(run))
    return run_bad_input(run, dataset->table->path, 0,
                         "there is no column to learn from besides the target '%s', and no link "
                         "leads to one that it may see; `check` shows the links and cut-offs",
                         dataset_target(dataset, 0)->name);
  long most = run->options.max_literals;
  bool learned;
  while ((learned = induce(run, dataset, training, model))) {
    long rules = (long)model_size(model);
    adopt_tested(dataset->linked, model);
    if (!most || (long)model_size(model) <= most)
      break;
    long fixed = (long)points_fixed_size(model);
    long lower = fixed + (rules - fixed) * (most - fixed) / ((long)model_size(model) - fixed);
    long smallest = fixed + SMALLEST_TEST * (long)dataset->targets.count;
    run->options.max_literals = rules > smallest ? MAX(lower, smallest) : most;
    if (rules <= smallest)
      dataset->features.count = dataset->linked->stored_features;
    model_free(model);
    *model = (Model){0};
  }
  run->options.max_literals = most;
  return learned;
}

bool compute_for_prediction(const Dataset *dataset, const Model *model, const Word *known) {
  LinkedTables *linked = dataset->linked;
  BoundSchema *bound = &linked->full.bound;
  bound->training = known;
  bound->hides_own_group = false;
  Numbers tested = tested_aggregates(linked, model);
  bool changed = false;
  VEC_EACH (index, tested)
    if (reads_labels(bound, &linked->offered.items[*index])) {
      compute_columns(bound, &linked->offered.items[*index], 1);
      changed = true;
    }
  VEC_FREE(tested);
  return changed;
}

static int by_time(const void *a, const void *b, void *times) {
  double first = column_number(times, *(const uint32_t *)a),
         second = column_number(times, *(const uint32_t *)b);
  return COMPARE(isnan(first) ? -INFINITY : first, isnan(second) ? -INFINITY : second);
}

/* The labelled rows are cut into one part more than there are folds, but never within one time. */
uint32_t *folds_in_time(const Run *run, const Dataset *dataset) {
  const FullSchema *full = &dataset->linked->full;
  uint32_t time = full->model.schema->tables.items->time;
  if (time == NO_TIME)
    return NULL;
  void *times = (void *)full->bound.columns.items[time].cells;
  Numbers order = {0};
  BITSET_EACH (row, dataset->labelled, bitset_words(dataset->table->rows))
    VEC_PUSH(order, (uint32_t)row);
  qsort_r(order.items, order.count, sizeof *order.items, by_time, times);
  uint32_t *folds = NEW(uint32_t, dataset->table->rows);
  for (size_t i = 1; i < order.count; i++)
    folds[order.items[i]] = by_time(&order.items[i - 1], &order.items[i], times)
                                ? (uint32_t)(i * ((size_t)run->options.folds + 1) / order.count)
                                : folds[order.items[i - 1]];
  VEC_FREE(order);
  return folds;
}
