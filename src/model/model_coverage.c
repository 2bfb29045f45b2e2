/* Evaluates a model on a batch of rows, a layer at a time, as operations on bitsets. */
#include "model/points.h"

static bool bind_column(Run *run, Coverage *coverage, const Model *model, Table *table,
                        const Condition *condition) {
  Column *column = table_require(run, table, model->columns.items[condition->subject]);
  if (column)
    column->keep |= tests_text(condition) ? KEEP_TEXT : KEEP_NUMBERS;
  coverage->columns[condition->subject] = column;
  return column;
}

bool coverage_bind(Run *run, Coverage *coverage, const Model *model, Table *table) {
  free(coverage->columns);
  coverage->columns = NEW(const Column *, model->columns.count);
  VEC_EACH (index, model->order)
    VEC_EACH (rule, model->concepts.items[*index].rules)
      VEC_EACH (condition, rule->body)
        if (condition->kind != IS_CONCEPT && !bind_column(run, coverage, model, table, condition))
          return false;
  return true;
}

VECTOR_KERNEL static void add_numbers(const Column *column, const Condition *test, Word *result) {
  double bound = test->number;
  for (size_t first = 0; first < column->numbers.count; first += WORD_BITS) {
    const double *numbers = column->numbers.items + first;
    size_t count = MIN(column->numbers.count - first, WORD_BITS);
    Word word = 0;
    /* The learner tests thousands of these two. */
    if (test->kind == IS_ABOVE)
      for (size_t i = 0; i < count; i++)
        word |= (Word)(numbers[i] > bound) << i;
    else if (test->kind == IS_AT_MOST)
      for (size_t i = 0; i < count; i++)
        word |= (Word)(numbers[i] <= bound) << i;
    else
      for (size_t i = 0; i < count; i++)
        word |= (Word)(cell_passes(test, NULL, numbers[i]) != test->negated) << i;
    result[first / WORD_BITS] |= word;
  }
}

VECTOR_KERNEL static void add_codes(const Column *column, uint32_t code, bool equal, Word *result) {
  for (size_t first = 0; first < column->codes.count; first += WORD_BITS) {
    const uint32_t *codes = column->codes.items + first;
    size_t count = MIN(column->codes.count - first, WORD_BITS);
    Word word = 0;
    for (size_t i = 0; i < count; i++)
      word |= (Word)((codes[i] == code) == equal) << i;
    result[first / WORD_BITS] |= word;
  }
}

static void add_code_set(const Column *column, const Condition *test, Word *result) {
  bool *listed = NEW(bool, column->values.count + 1);
  for (size_t i = 0; i < test->count; i++)
    listed[column_code_of(column, test->texts[i])] = true;
  listed[0] = false;
  for (size_t row = 0; row < column->codes.count; row++)
    result[row / WORD_BITS] |= (Word)listed[column->codes.items[row]] << row % WORD_BITS;
  free(listed);
}

static void test_slots(const Column *column, size_t slots, const Condition *condition,
                       Word *result) {
  size_t words = bitset_words(slots);
  memset(result, 0, words * sizeof *result);
  uint32_t code = condition->kind == IS_TEXT ? column_code_of(column, condition->text) : 0;
  if (code || condition->kind == IS_PRESENT)
    add_codes(column, code, condition->kind == IS_TEXT, result);
  if (condition->kind == IS_AMONG_TEXTS)
    add_code_set(column, condition, result);
  if (!tests_text(condition))
    add_numbers(column, condition, result);
  for (size_t w = 0; condition->negated && w < words; w++)
    result[w] ^= low_bits(slots - w * WORD_BITS);
}

void column_test(const Column *column, size_t rows, const Condition *condition, Word *result) {
  if (!column->sparse) {
    test_slots(column, rows, condition, result);
    return;
  }
  Word *passing = bitset_new(column->listed.count + 1);
  test_slots(column, column->listed.count + 1, condition, passing);
  column_rows_of_slots(column, passing, rows, result);
  free(passing);
}

void coverage_of_rule(const Coverage *coverage, const ModelRule *rule, Word *rows, Word *scratch) {
  bitset_fill(rows, coverage->rows);
  VEC_EACH (condition, rule->body) {
    if (condition->kind == IS_CONCEPT) {
      (condition->negated ? bitset_minus : bitset_and)(
          rows, rows, coverage_of(coverage, condition->subject), coverage->words);
      continue;
    }
    column_test(coverage->columns[condition->subject], coverage->rows, condition, scratch);
    bitset_and(rows, rows, scratch, coverage->words);
  }
}

void coverage_evaluate(Coverage *coverage, const Model *model, size_t rows) {
  size_t words = coverage->words = bitset_words(rows);
  coverage->rows = rows;
  VEC_RESERVE(coverage->bits, model->concepts.count * words + 1);
  memset(coverage->bits.items, 0, model->concepts.count * words * sizeof(Word));
  Word *covered = bitset_new(rows), *scratch = bitset_new(rows);
  VEC_EACH (index, model->order)
    VEC_EACH (rule, model->concepts.items[*index].rules) {
      Word *bits = coverage->bits.items + *index * words;
      coverage_of_rule(coverage, rule, covered, scratch);
      bitset_or(bits, bits, covered, words);
    }
  free(covered);
  free(scratch);
  coverage_add_points(coverage, model);
}

void coverage_free(Coverage *coverage) {
  free(coverage->columns);
  VEC_FREE(coverage->bits);
  VEC_FREE(coverage->totals);
  *coverage = (Coverage){0};
}

bool condition_holds(const Coverage *coverage, const Condition *condition, size_t row) {
  if (condition->kind == IS_CONCEPT)
    return bitset_has(coverage_of(coverage, condition->subject), row) != condition->negated;
  const Column *column = coverage->columns[condition->subject];
  return cell_passes(condition, column_text(column, row), column_number(column, row));
}

bool rule_holds(const Coverage *coverage, const ModelRule *rule, size_t row) {
  VEC_EACH (condition, rule->body)
    if (!condition_holds(coverage, condition, row))
      return false;
  return true;
}

int coverage_class(const Coverage *coverage, const Model *model, const ModelTarget *target,
                   size_t row) {
  int found = NO_CLASS;
  for (size_t i = 0; i < target->classes.count; i++)
    if (bitset_has(coverage_of(coverage, target->classes.items[i]), row))
      found = found == NO_CLASS ? (int)i : SEVERAL_CLASSES;
  return found == NO_CLASS && target_otherwise(model, target) ? 1 : found;
}
