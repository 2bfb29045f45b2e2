#include "model/dataset.h"

#include "base/numbers.h"

#include <strings.h>

/* With fewer rows, distinct values may be chance. */
enum { ENOUGH_TO_JUDGE = 20 };

static bool choose_targets(Run *run, Dataset *dataset) {
  const Table *table = dataset->table;
  if (run->options.target && *run->options.target)
    return table_find_list(run, table, run->options.target, &dataset->targets);
  for (uint32_t i = 0; i < table->columns.count; i++)
    if (table->columns.items[i].label)
      VEC_PUSH(dataset->targets, i);
  if (dataset->targets.count) {
    run_note(run, "the targets are the table's %zu declared labels", dataset->targets.count);
    return true;
  }
  VEC_PUSH(dataset->targets, (uint32_t)table->columns.count - 1);
  run_note(run, "the target is the last column, '%s'; choose another with --target",
           VEC_LAST(table->columns).name);
  return true;
}

static bool assign_roles(Run *run, Dataset *dataset) {
  Table *table = dataset->table;
  Numbers ignored = {0};
  bool found = choose_targets(run, dataset) &&
               (!run->options.ignore || table_find_list(run, table, run->options.ignore, &ignored));
  for (uint32_t i = 0; found && i < table->columns.count; i++) {
    Column *column = &table->columns.items[i];
    /* A declared label is unknown at prediction, even when it is not asked for. */
    if (numbers_have(&dataset->targets, i))
      column->keep = KEEP_TEXT | KEEP_SPELLING;
    else if (!numbers_have(&ignored, i) && !column->label) {
      column->keep = column->nominal ? KEEP_TEXT : KEEP_NUMBERS;
      VEC_PUSH(dataset->features, i);
    }
  }
  VEC_FREE(ignored);
  return found && (dataset->features.count ||
                   run_bad_input(run, table->path, 0,
                                 "there is no column to learn from besides the target '%s'",
                                 dataset_target(dataset, 0)->name));
}

static bool check_target(Run *run, const Dataset *dataset, const Column *target) {
  const Table *table = dataset->table;
  size_t classes = target->values.count, known = 0;
  for (size_t row = 0; row < table->rows; row++)
    known += column_code(target, row) != 0;
  if (!classes)
    return run_bad_input(run, table->path, 0, "the target '%s' is empty in every row",
                         target->name);
  if (classes == 1 && dataset->targets.count == 1)
    return run_bad_input(run, table->path, 0,
                         "the target '%s' has the single class '%s'; learning needs two or more",
                         target->name, target->values.items[0]);
  if (classes > MOST_CLASSES || (known >= ENOUGH_TO_JUDGE && 2 * classes > known))
    return run_bad_input(
        run, table->path, 0,
        "the target '%s' has %zu different values in %zu rows; it needs classes "
        "that repeat, at most %d. Group its values, or choose another with --target",
        target->name, classes, known, MOST_CLASSES);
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

static bool named_as_identifier(const char *name) {
  static const char *const NAMES[] = {"id", "index", "row", "no", "no.", "#", "key", "column 1"};
  for (size_t i = 0; i < COUNT_OF(NAMES); i++)
    if (!strcasecmp(name, NAMES[i]))
      return true;
  const char *end = name + MAX(strlen(name), 3) - 3;
  return *end && (!strcmp(end + 1, "Id") || !strcmp(end + 1, "ID") ||
                  (strchr("_-. ", *end) && !strcasecmp(end + 1, "id")));
}

/* In a table that is sorted by class, a row's number predicts it perfectly, and means nothing. */
static bool numbers_the_rows(const Dataset *dataset, const Column *column, size_t rows) {
  double least = INFINITY, most = -INFINITY, previous = NAN;
  size_t steps_of_one = 0, repeats = 0;
  BITSET_EACH (row, dataset->labelled, bitset_words(dataset->table->rows)) {
    double number = column_number(column, row);
    if (number != floor(number))
      return false;
    steps_of_one += number == previous + 1;
    repeats += number == previous;
    least = fmin(least, number);
    most = fmax(most, previous = number);
  }
  if (named_as_identifier(column->name))
    return !repeats && most - least + 1 >= (double)rows;
  return rows >= ENOUGH_TO_JUDGE && steps_of_one == rows - 1 && fabs(least) <= 1;
}

static bool is_identifier(const Dataset *dataset, const Column *column) {
  size_t rows = bitset_count(dataset->labelled, bitset_words(dataset->table->rows));
  return (rows >= ENOUGH_TO_JUDGE && column->values.count >= rows) ||
         numbers_the_rows(dataset, column, rows);
}

static void find_labelled(Dataset *dataset) {
  dataset->labelled = bitset_new(dataset->table->rows);
  for (size_t t = 0; t < dataset->targets.count; t++)
    for (size_t row = 0; row < dataset->table->rows; row++)
      if (column_code(dataset_target(dataset, t), row))
        bitset_add(dataset->labelled, row);
}

static void voice_doubts(const Table *table, Column *column) {
  size_t words = 0;
  VEC_EACH (code, column->codes)
    words += *code && !cell_means_unknown(column->values.items[*code - 1]);
  if (column->numbers.count && words <= 1 + table->rows / 20)
    doubt_words(table, column);
  for (size_t i = 0; column->values.count <= MOST_CLASSES && i < column->values.count; i++)
    doubt_letter_case(table, column, column->values.items[i]);
}

static void drop_identifiers(Run *run, Dataset *dataset) {
  size_t kept = 0;
  VEC_EACH (feature, dataset->features) {
    const Column *column = &dataset->table->columns.items[*feature];
    if (dataset->features.count > 1 && is_identifier(dataset, column))
      run_note(run, "'%s' identifies the rows, so no rule tests it", column->name);
    else
      dataset->features.items[kept++] = *feature;
  }
  dataset->features.count = kept;
}

bool dataset_read(Run *run, const char *path, Dataset *dataset) {
  *dataset = (Dataset){.table = table_open(run, path)};
  if (!dataset->table || !assign_roles(run, dataset) || !table_read(dataset->table, SIZE_MAX))
    return false;
  if (!dataset->table->rows)
    return run_bad_input(run, path, 0, "the table has column names, but no rows");
  if (!check_targets(run, dataset))
    return false;
  find_labelled(dataset);
  drop_identifiers(run, dataset);
  VEC_EACH (column, dataset->table->columns)
    voice_doubts(dataset->table, column);
  return true;
}

void dataset_free(Dataset *dataset) {
  table_free(dataset->table);
  free(dataset->labelled);
  free(dataset->weights);
  VEC_FREE(dataset->targets);
  VEC_FREE(dataset->features);
}
