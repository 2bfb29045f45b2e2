/* Thresholds shift a little from fold to fold, so conditions are compared by their rows. */
#include "model/recurrence.h"

#include "model/sentences.h"

/* Two tests of a column are alike if, of the rows that either sets apart, both do this share. */
static const double LEAST_OVERLAP = 0.75;

/* A condition and its negation make the same distinction, and count as one. */
static Conditions distinct_tests(const Model *model) {
  Conditions tests = {0};
  VEC_EACH (index, model->order)
    VEC_EACH (rule, model->concepts.items[*index].rules)
      VEC_EACH (test, rule->body) {
        bool known = test->kind == IS_CONCEPT;
        VEC_EACH (earlier, tests) {
          Condition same_sign = *test;
          same_sign.negated = earlier->negated;
          known |= condition_equal(earlier, &same_sign);
        }
        if (!known)
          VEC_PUSH(tests, *test);
      }
  return tests;
}

/* The rows that a test sets apart are the fewer of those that pass and those that fail. */
static bool splits_alike(const Column *column, size_t rows, const Condition *a,
                         const Condition *b) {
  size_t words = bitset_words(rows);
  Word *first = bitset_new(rows), *second = bitset_new(rows);
  column_test(column, rows, a, first);
  column_test(column, rows, b, second);
  size_t in_first = bitset_count(first, words), in_second = bitset_count(second, words);
  bitset_and(first, first, second, words);
  size_t differing = in_first + in_second - 2 * bitset_count(first, words);
  differing = MIN(differing, rows - differing);
  size_t apart = MIN(in_first, rows - in_first) + MIN(in_second, rows - in_second);
  free(first);
  free(second);
  return (double)apart - (double)differing >= LEAST_OVERLAP * (double)(apart + differing);
}

/* An interval may be there as its two bounds, and a bound as one end of an interval. */
static bool has_like(const Coverage *coverage, const Condition *test, const Conditions *others,
                     const Coverage *other_coverage) {
  const Column *column = coverage->columns[test->subject];
  VEC_EACH (other, *others) {
    Condition forms[] = {*other, lower_bound_of(other), upper_bound_of(other)};
    for (size_t i = 0; i < (other->kind == IS_BETWEEN ? COUNT_OF(forms) : 1); i++)
      if (other_coverage->columns[other->subject] == column &&
          splits_alike(column, coverage->rows, test, &forms[i]))
        return true;
  }
  Condition lower = lower_bound_of(test), upper = upper_bound_of(test);
  return test->kind == IS_BETWEEN && has_like(coverage, &lower, others, other_coverage) &&
         has_like(coverage, &upper, others, other_coverage);
}

json_t *recurring_conditions(const Model *model, const Coverage *coverage, const Model *other,
                             const Coverage *other_coverage) {
  assert(coverage->rows == other_coverage->rows);
  Conditions tests = distinct_tests(model), others = distinct_tests(other);
  json_t *found = allocated(json_array());
  VEC_EACH (test, tests)
    json_array_append_new(found, json_integer(has_like(coverage, test, &others, other_coverage)));
  VEC_FREE(tests);
  VEC_FREE(others);
  return found;
}

json_t *count_recurrences(const Model *model, const json_t *folds) {
  Conditions tests = distinct_tests(model);
  json_t *counts = allocated(json_array());
  for (size_t i = 0; i < tests.count; i++) {
    json_int_t found = 0;
    JSON_EACH (fold, folds)
      found += json_integer_value(json_array_get(json_object_get(fold, "recurring"), i));
    size_t place = i;
    while (place && field_integer(json_array_get(counts, place - 1), "folds") < found)
      place--;
    Text phrase = {0};
    write_condition_phrase(&phrase, model, &tests.items[i]);
    json_array_insert_new(counts, place,
                          json_pack("{so sI}", "condition", json_taking(&phrase), "folds", found));
  }
  VEC_FREE(tests);
  return counts;
}
