/* Turns columns into the yes-or-no tests that rules are made of: a test for each common value, and
 * thresholds between numbers. */
#include "model/rules/inputs.h"

#include "base/hash.h"
#include "base/numbers.h"
#include "runtime/threads.h"

enum {
  MOST_VALUES = 256,
  MOST_THRESHOLDS = 255,
  FEWEST_THRESHOLDS = 15,
  MOST_NUMBERS_AS_VALUES = 12, /* so few whole numbers may be codes for categories */
  NUMBERS_SAMPLED = 1 << 15
};
static const double THRESHOLD_BYTES = 400e6;
/* Many rule sets mean the same, so a test is charged only this share of the bits that name it. */
static const double NAMING_RATE = 0.68;
/* For each literal of a computed feature's definition. */
static const double DEFINING_BITS = 0.5;

typedef struct {
  double number;
  uint32_t code;
  size_t rows;
} ValueCount;
typedef VEC(ValueCount) ValueCounts;

/* One column, as the training rows show it. */
typedef struct {
  const Column *column;
  uint32_t subject;
  bool is_quantity;
  size_t rows, with_number, with_text;
  ValueCounts numbers; /* distinct and rising, from a sample */
  ValueCounts texts;   /* the commonest first */
} ColumnSummary;

static int by_number(const void *a, const void *b) {
  double first = ((const ValueCount *)a)->number, second = ((const ValueCount *)b)->number;
  return COMPARE(first, second);
}

static int by_rows(const void *a, const void *b) {
  const ValueCount *first = a, *second = b;
  return first->rows != second->rows ? COMPARE(second->rows, first->rows)
                                     : COMPARE(first->code, second->code);
}

static void merge_equal_numbers(ValueCounts *numbers) {
  VEC_SORT(*numbers, by_number);
  size_t distinct = 0;
  VEC_EACH (value, *numbers)
    if (distinct && numbers->items[distinct - 1].number == value->number)
      numbers->items[distinct - 1].rows += value->rows;
    else
      numbers->items[distinct++] = *value;
  numbers->count = distinct;
}

static void keep_present_texts(ColumnSummary *summary) {
  size_t kept = 0;
  VEC_EACH (value, summary->texts)
    if (value->rows) {
      summary->with_text += value->rows;
      summary->texts.items[kept++] = *value;
    }
  summary->texts.count = kept;
  VEC_SORT(summary->texts, by_rows);
}

/* Counts the cell in a slot for so many rows. */
static void count_cell(ColumnSummary *summary, size_t slot, size_t rows) {
  uint32_t code = slot_code(summary->column, slot);
  summary->rows += rows;
  summary->with_number += isnan(slot_number(summary->column, slot)) ? 0 : rows;
  if (code)
    summary->texts.items[code - 1].rows += rows;
}

static void count_sparse_cells(ColumnSummary *summary, const Word *training, size_t rows) {
  const Column *column = summary->column;
  for (size_t slot = column->listed.count + 1; slot--;) {
    size_t count = slot ? bitset_has(training, column->listed.items[slot - 1])
                        : bitset_count(training, bitset_words(rows)) - summary->rows;
    count_cell(summary, slot, count);
    if (count && !isnan(slot_number(column, slot)))
      VEC_PUSH(summary->numbers, (ValueCount){.number = slot_number(column, slot), .rows = count});
  }
}

static void count_dense_cells(ColumnSummary *summary, const Word *training, size_t rows) {
  size_t stride = 1 + rows / NUMBERS_SAMPLED;
  double least = INFINITY, most = -INFINITY;
  BITSET_EACH (row, training, bitset_words(rows)) {
    double number = slot_number(summary->column, row);
    count_cell(summary, row, 1);
    bool extreme = number < least || number > most;
    if (extreme || (!isnan(number) && (hash_step(0, row) >> 32) % stride == 0))
      VEC_PUSH(summary->numbers, (ValueCount){.number = number, .rows = 1});
    least = number < least ? number : least;
    most = number > most ? number : most;
  }
}

static void summarise(ColumnSummary *summary, const Word *training, size_t rows) {
  for (uint32_t code = 1; code <= summary->column->values.count; code++)
    VEC_PUSH(summary->texts, (ValueCount){.code = code});
  (summary->column->sparse ? count_sparse_cells : count_dense_cells)(summary, training, rows);
  merge_equal_numbers(&summary->numbers);
  keep_present_texts(summary);
}

static void start_group(Inputs *inputs, bool ordered) {
  Problem *problem = &inputs->problem;
  if (problem->groups.count && !VEC_LAST(problem->groups).count)
    problem->groups.count--;
  VEC_PUSH(problem->groups, (Group){(uint32_t)problem->signals.count, 0, ordered});
}

static void add_input(Inputs *inputs, Meaning meaning) {
  Problem *problem = &inputs->problem;
  VEC_PUSH(problem->signals, (Signal){.group = (uint32_t)problem->groups.count - 1});
  VEC_PUSH(inputs->meanings, meaning);
  VEC_LAST(problem->groups).count++;
}

static Condition equals(const ColumnSummary *summary, const ValueCount *value) {
  if (value->code)
    return (Condition){IS_TEXT, false, summary->subject,
                       .text = summary->column->values.items[value->code - 1]};
  return (Condition){IS_EQUAL, false, summary->subject, .number = value->number};
}

static bool is_yes(Condition condition) {
  return condition.text ? no_for(condition.text) != NULL : condition.number == 1;
}

/* One test serves a column of two values. The opposite of a yes reads best as its negation. */
static void add_two_valued(Inputs *inputs, const ColumnSummary *summary,
                           const ValueCounts *values) {
  Condition first = equals(summary, &values->items[1]), second = equals(summary, &values->items[0]);
  start_group(inputs, false);
  if (is_yes(first) || is_yes(second))
    add_input(inputs, meaning_of(is_yes(first) ? first : second));
  else
    add_input(inputs, (Meaning){first, second});
}

static void add_values(Inputs *inputs, const ColumnSummary *summary) {
  const ValueCounts *numbers = &summary->numbers;
  bool codes = !summary->is_quantity && numbers->count <= MOST_NUMBERS_AS_VALUES;
  VEC_EACH (value, *numbers)
    codes &= value->number == floor(value->number);
  if (codes && numbers->count)
    VEC_PUSH(inputs->coded, summary->subject);
  start_group(inputs, false);
  /* The least and the greatest number are told apart by thresholds. */
  for (size_t i = 1; codes && i + 1 < numbers->count; i++)
    add_input(inputs, meaning_of(equals(summary, &numbers->items[i])));
  for (size_t i = 0; i < MIN(summary->texts.count, MOST_VALUES); i++) {
    const ValueCount *value = &summary->texts.items[i];
    if (value->rows < summary->rows &&
        (value->rows > 1 || summary->texts.count <= MOST_NUMBERS_AS_VALUES))
      add_input(inputs, meaning_of(equals(summary, value)));
  }
  size_t present = summary->with_number ? summary->with_number : summary->with_text;
  if (present && present < summary->rows)
    add_input(inputs, meaning_of((Condition){summary->with_number ? IS_NUMBER : IS_PRESENT,
                                             .subject = summary->subject}));
}

/* Thresholds are evenly spaced by rows, but a very common number counts as only one step. */
static void add_thresholds(Inputs *inputs, const ColumnSummary *summary, size_t most,
                           ConditionKind kind) {
  const ValueCounts *numbers = &summary->numbers;
  double sampled = 0, weight = 0, passed = 0;
  VEC_EACH (value, *numbers)
    sampled += (double)value->rows;
  double heaviest = fmax(1, sampled / (double)most / 4);
  VEC_EACH (value, *numbers)
    weight += fmin((double)value->rows, heaviest);
  start_group(inputs, true);
  for (size_t i = 0; i + 1 < numbers->count; i++) {
    passed += fmin((double)numbers->items[i].rows, heaviest);
    if (numbers->count > most + 1 && passed < weight / (double)most)
      continue;
    passed = fmod(passed, weight / (double)most);
    double bound =
        threshold_between(summary->column, numbers->items[i].number, numbers->items[i + 1].number);
    Meaning meaning = meaning_of((Condition){kind, false, summary->subject, .number = bound});
    if (summary->with_number == summary->rows)
      meaning.fails = (Condition){IS_AT_MOST, false, summary->subject, .number = bound};
    add_input(inputs, meaning);
  }
}

static void add_column(Inputs *inputs, const ColumnSummary *summary, size_t thresholds) {
  if (summary->with_number == summary->rows && summary->numbers.count == 2 && !summary->is_quantity)
    add_two_valued(inputs, summary, &summary->numbers);
  else if (summary->with_text == summary->rows && summary->texts.count == 2)
    add_two_valued(inputs, summary, &summary->texts);
  else {
    add_values(inputs, summary);
    add_thresholds(inputs, summary, thresholds, IS_ABOVE);
    /* A missing number is neither above nor below, so each direction is a test of its own. */
    if (summary->with_number < summary->rows)
      add_thresholds(inputs, summary, thresholds, IS_AT_MOST);
  }
}

static double column_bits(const Problem *problem) {
  return log2(2 * (double)problem->groups.count);
}

/* A feature that was picked from many costs what it takes to name it among those, and a little for
 * each literal that defines it. */
static double feature_bits(const Inputs *inputs, const Condition *test) {
  double listed = column_bits(&inputs->problem);
  if (!inputs->computed || test->kind == IS_CONCEPT)
    return NAMING_RATE * listed;
  ComputedFeature cost = inputs->computed[test->subject];
  return NAMING_RATE * listed + fmax(0, cost.bits - listed) + DEFINING_BITS * (double)cost.literals;
}

/* Naming a signal takes its column, its sign, and its place in the column. */
static void price_group(Inputs *inputs, Group group) {
  double column = feature_bits(inputs, &inputs->meanings.items[group.first].holds);
  for (size_t i = 0; i < group.count; i++)
    inputs->problem.signals.items[group.first + i].bits =
        (float)(column + NAMING_RATE * log2(group.count));
}

Word *inputs_new_set(Inputs *inputs) {
  size_t bytes = inputs->problem.words * sizeof(Word);
  VEC_PUSH(inputs->sets,
           memset(allocated(aligned_alloc(BLOCK_WORDS * sizeof(Word), bytes)), 0, bytes));
  return VEC_LAST(inputs->sets);
}

typedef struct {
  Run *run;
  Inputs *inputs;
  const Word *training;
  size_t rows;
  ColumnSummary *summaries; /* by the model's column */
} InputBuilder;

static void summarise_column(void *data, size_t index, size_t worker) {
  (void)worker;
  InputBuilder *builder = data;
  if (!run_stopped(builder->run))
    summarise(&builder->summaries[index], builder->training, builder->rows);
}

static void fill_signal(void *data, size_t index, size_t worker) {
  (void)worker;
  InputBuilder *builder = data;
  const Condition *test = &builder->inputs->meanings.items[index + 1].holds;
  if (!run_stopped(builder->run))
    column_test(builder->summaries[test->subject].column, builder->rows, test,
                builder->inputs->problem.signals.items[index + 1].rows);
}

static size_t affordable_thresholds(const InputBuilder *builder, size_t columns) {
  double ordered_groups = 0;
  for (const ColumnSummary *summary = builder->summaries; summary < builder->summaries + columns;
       summary++)
    if (summary->numbers.count > FEWEST_THRESHOLDS)
      ordered_groups += summary->with_number < summary->rows ? 2 : 1;
  double each = THRESHOLD_BYTES * 8 / (double)builder->rows / fmax(ordered_groups, 1);
  return (size_t)fmax(FEWEST_THRESHOLDS, fmin(MOST_THRESHOLDS, each));
}

static void choose_tests(InputBuilder *builder, size_t columns) {
  Inputs *inputs = builder->inputs;
  size_t thresholds = affordable_thresholds(builder, columns);
  VEC_PUSH(inputs->problem.signals, (Signal){0});
  VEC_PUSH(inputs->meanings, (Meaning){0});
  for (ColumnSummary *summary = builder->summaries; summary < builder->summaries + columns;
       summary++) {
    add_column(inputs, summary, thresholds);
    VEC_FREE(summary->numbers);
    VEC_FREE(summary->texts);
  }
  start_group(inputs, false);
  inputs->problem.groups.count--;
  VEC_EACH (group, inputs->problem.groups)
    price_group(inputs, *group);
}

void inputs_build(Run *run, Inputs *inputs, const Dataset *dataset, const Word *training,
                  Model *model) {
  size_t columns = dataset->features.count;
  InputBuilder builder = {run, inputs, training, dataset->table->rows, NEW(ColumnSummary, columns)};
  *inputs = (Inputs){.problem.words = padded_words(builder.rows), .computed = dataset->computed};
  for (uint32_t i = 0; i < columns; i++) {
    const Column *column = &dataset->table->columns.items[dataset->features.items[i]];
    builder.summaries[i] = (ColumnSummary){
        column, i, .is_quantity = dataset->computed && dataset->computed[i].is_quantity};
    VEC_PUSH(model->columns, model_string(model, column->name));
  }
  parallel_for(run, columns, summarise_column, &builder);
  choose_tests(&builder, columns);
  VEC_EACH (signal, inputs->problem.signals)
    signal->rows = inputs_new_set(inputs);
  memset(inputs->problem.signals.items->rows, 0xFF, inputs->problem.words * sizeof(Word));
  parallel_for(run, inputs->problem.signals.count - 1, fill_signal, &builder);
  free(builder.summaries);
}

Signal *inputs_add(Inputs *inputs, Condition test, bool starts_group) {
  Problem *problem = &inputs->problem;
  if (starts_group)
    start_group(inputs, test.kind != IS_CONCEPT);
  add_input(inputs, meaning_of(test));
  Signal *signal = &VEC_LAST(problem->signals);
  signal->rows = inputs_new_set(inputs);
  signal->bits = (float)feature_bits(inputs, &test);
  return signal;
}

void inputs_free(Inputs *inputs) {
  VEC_EACH (set, inputs->sets)
    free(*set);
  VEC_FREE(inputs->sets);
  VEC_FREE(inputs->problem.signals);
  VEC_FREE(inputs->problem.groups);
  VEC_FREE(inputs->problem.goals);
  VEC_FREE(inputs->meanings);
  VEC_FREE(inputs->coded);
  arena_free(&inputs->values);
}
