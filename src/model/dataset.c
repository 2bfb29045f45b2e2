#include "model/dataset.h"

#include "base/numbers.h"

/* With fewer rows, distinct values may be chance. */
enum { ENOUGH_TO_JUDGE = 20 };

static Column *weights_column(const Run *run, const Table *table) {
  return run->options.weights ? table_find(table, run->options.weights) : NULL;
}

static bool find_named_targets(Run *run, Dataset *dataset) {
  const Table *table = dataset->table;
  if (!table_find_list(run, table, run->options.target, &dataset->targets))
    return false;
  /* One target was meant, so a name that several columns share is refused. */
  for (size_t i = 0; i < dataset->targets.count; i++) {
    const Column *target = dataset_target(dataset, i);
    if (target->shared_name && !strstr(run->options.target, target->name))
      return table_require(run, table, target->shared_name);
  }
  return true;
}

static bool choose_targets(Run *run, Dataset *dataset) {
  const Table *table = dataset->table;
  if (run->options.target && *run->options.target)
    return find_named_targets(run, dataset);
  for (uint32_t i = 0; i < table->columns.count; i++)
    if (table->columns.items[i].label)
      VEC_PUSH(dataset->targets, i);
  if (dataset->targets.count) {
    run_note(run, "the targets are the table's %zu declared labels", dataset->targets.count);
    return true;
  }
  bool weights_last =
      table->columns.count > 1 && weights_column(run, table) == &VEC_LAST(table->columns);
  VEC_PUSH(dataset->targets, (uint32_t)table->columns.count - 1 - weights_last);
  run_note(run, "the target is the last column%s, '%s'; choose another with --target",
           weights_last ? " before the weights" : "", dataset_target(dataset, 0)->name);
  return true;
}

static bool assign_roles(Run *run, Dataset *dataset) {
  Table *table = dataset->table;
  Numbers ignored = {0};
  bool found = table_take_types(table) && choose_targets(run, dataset) &&
               (!run->options.ignore || table_find_list(run, table, run->options.ignore, &ignored));
  const Column *weights = weights_column(run, table);
  for (uint32_t i = 0; found && i < table->columns.count; i++) {
    Column *column = &table->columns.items[i];
    /* A declared label is unknown at prediction, even when it is not asked for. */
    if (numbers_have(&dataset->targets, i))
      column_prepare(column, true);
    else if (!numbers_have(&ignored, i) && !column->label && column != weights) {
      column_prepare(column, false);
      VEC_PUSH(dataset->features, i);
    }
  }
  VEC_FREE(ignored);
  if (!found || (run->options.weights && !table_keep_weights(table)))
    return false;
  return dataset->features.count ||
         run_bad_input(run, table->path, 0,
                       "there is no column to learn from besides the target '%s'",
                       dataset_target(dataset, 0)->name);
}

bool target_is_quantity(const Column *target) {
  enum { MOST_NUMBERED_CLASSES = 20 };
  return target->type == TYPE_NUMBER &&
         (target->type_given ||
          column_distinct_numbers(target, MOST_NUMBERED_CLASSES + 1) > MOST_NUMBERED_CLASSES);
}

ModelShape dataset_shape(const Run *run, const Dataset *dataset) {
  if (run->options.model != SHAPE_NOT_GIVEN)
    return (ModelShape)run->options.model;
  for (size_t t = 0; t < dataset->targets.count; t++)
    if (target_is_quantity(dataset_target(dataset, t)))
      return SHAPE_SCORE;
  return SHAPE_RULES;
}

static bool check_classes_repeat(Run *run, const Table *table, const Column *target, size_t known) {
  size_t classes = target->values.count;
  if (classes > MOST_CLASSES || (known >= ENOUGH_TO_JUDGE && 2 * classes > known))
    return run_bad_input(run, table->path, 0,
                         "the target '%s' has %zu different values in %zu rows; it needs classes "
                         "that repeat, at most %d. %s, or choose another with --target",
                         target->name, classes, known, MOST_CLASSES,
                         target_is_quantity(target) ? "Predict the number with --model score"
                                                    : "Group its values");
  if (target_is_quantity(target))
    run_warn(run,
             "the target '%s' looks like a quantity, but --model rules learns each of its %zu "
             "values as a class; --model score predicts the number",
             target->name, classes);
  return true;
}

bool check_finite_target(Table *table, const Column *target) {
  for (size_t row = 0; row < table->rows; row++)
    if (isinf(column_number(target, row)))
      return column_refuse(table, target, column_code(target, row),
                           "is infinite; give a target a finite number, or leave it empty");
  return true;
}

static bool check_target(Run *run, const Dataset *dataset, const Column *target) {
  Table *table = dataset->table;
  size_t classes = target->values.count, known = 0;
  bool numeric = run->options.model != SHAPE_RULES && target_is_quantity(target);
  for (size_t row = 0; row < table->rows; row++)
    known += numeric ? !isnan(column_number(target, row)) : column_code(target, row) != 0;
  if (!known)
    return run_bad_input(run, table->path, 0, "the target '%s' is empty in every row",
                         target->name);
  if (classes == 1 && dataset->targets.count == 1 && !numeric)
    return run_bad_input(run, table->path, 0,
                         "the target '%s' has the single class '%s'; learning needs two or more",
                         target->name, target->values.items[0]);
  if (numeric ? !check_finite_target(table, target)
              : !check_classes_repeat(run, table, target, known))
    return false;
  if (numeric && !target->type_given && classes <= MOST_CLASSES && 2 * classes <= known)
    run_note(run,
             "'%s' is predicted as a number; if its %zu values are classes, pass --types '%s=text'",
             target->name, classes, target->name);
  if (known < table->rows)
    run_note(run, "'%s' is missing in %zu rows, which teach it nothing", target->name,
             table->rows - known);
  return true;
}

static bool check_targets(Run *run, const Dataset *dataset) {
  for (size_t i = 0; i < dataset->targets.count; i++) {
    const Column *target = dataset_target(dataset, i);
    if (numbers_have(&(Numbers){dataset->targets.items, i, i}, dataset->targets.items[i]))
      return run_fail(run, LAKATOS_BAD_USAGE, "--target names '%s' twice", target->name);
    if (!check_target(run, dataset, target))
      return false;
  }
  return true;
}

static void find_labelled(Dataset *dataset) {
  dataset->labelled = bitset_new(dataset->table->rows);
  for (size_t t = 0; t < dataset->targets.count; t++)
    for (size_t row = 0; row < dataset->table->rows; row++)
      if (column_code(dataset_target(dataset, t), row))
        bitset_add(dataset->labelled, row);
}

static void drop_identifiers(Run *run, Dataset *dataset) {
  size_t kept = 0;
  VEC_EACH (feature, dataset->features) {
    const Column *column = &dataset->table->columns.items[*feature];
    if (dataset->features.count > 1 &&
        column_is_identifier(dataset->table, column, dataset->labelled))
      run_note(run, "'%s' identifies the rows, so no rule tests it", column->name);
    else
      dataset->features.items[kept++] = *feature;
  }
  dataset->features.count = kept;
}

static bool take_weights(Dataset *dataset, const Column *column) {
  if (!column && !dataset->table->weights.count)
    return true;
  dataset->weights = table_row_weights(dataset->table, column, dataset->labelled);
  return dataset->weights &&
         weights_as_evidence(dataset->table, dataset->labelled, &dataset->weights);
}

bool dataset_take_rows(Run *run, Dataset *dataset, const Column *weights) {
  if (!dataset->table->rows)
    return run_bad_input(run, dataset->table->path, 0, "the table has column names, but no rows");
  if (!check_targets(run, dataset))
    return false;
  find_labelled(dataset);
  if (!dataset->linked)
    drop_identifiers(run, dataset);
  return take_weights(dataset, weights);
}

bool dataset_read(Run *run, const char *path, Dataset *dataset) {
  *dataset = (Dataset){.table = table_open(run, path, FOR_LEARNING, run->options.target)};
  return dataset->table && assign_roles(run, dataset) && table_read(dataset->table, SIZE_MAX) &&
         dataset_take_rows(run, dataset, weights_column(run, dataset->table));
}

void dataset_free(Dataset *dataset) {
  table_free(dataset->table);
  free(dataset->labelled);
  free(dataset->weights);
  VEC_FREE(dataset->targets);
  VEC_FREE(dataset->features);
}
