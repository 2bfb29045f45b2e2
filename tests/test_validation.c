#include "base/metrics.h"
#include "support/testing.h"
#include "verify/folds.h"

static void figures_follow_from_the_counts(void **state) {
  (void)state;
  Confusion counts = {.tp = 5, .fn = 1, .tn = 4};
  confusion_add(&counts, (Confusion){.tp = 1, .fn = 1, .tn = 4, .fp = 4});
  assert_float_equal(confusion_precision(counts), 0.6, 1e-6);
  assert_float_equal(confusion_recall(counts), 0.75, 1e-6);
  assert_float_equal(confusion_f1(counts), 2.0 / 3, 1e-6);
  assert_float_equal(confusion_accuracy(counts), 0.7, 1e-6);
  assert_float_equal(confusion_balanced_accuracy(counts), (0.75 + 2.0 / 3) / 2, 1e-6);
  assert_float_equal(confusion_balanced_accuracy((Confusion){.tp = 3, .fn = 1}), 0.75, 1e-6);
  assert_true(confusion_precision((Confusion){.tn = 3}) == 0);
}

static void folds_are_even_in_each_class_and_follow_the_seed(void **state) {
  (void)state;
  enum { ITEMS = 103, FOLDS = 5, CLASSES = 3 };
  uint32_t strata[ITEMS];
  size_t sizes[CLASSES] = {0}, dealt[CLASSES][FOLDS] = {0};
  for (size_t i = 0; i < ITEMS; i++)
    sizes[strata[i] = i % 10 ? i % 2 : 2]++;
  uint32_t *first = assign_folds(strata, ITEMS, FOLDS, 1);
  uint32_t *again = assign_folds(strata, ITEMS, FOLDS, 1);
  uint32_t *other = assign_folds(strata, ITEMS, FOLDS, 2);
  for (size_t i = 0; i < ITEMS; i++)
    dealt[strata[i]][first[i]]++;
  for (size_t c = 0; c < CLASSES; c++)
    for (size_t fold = 0; fold < FOLDS; fold++)
      assert_in_range(dealt[c][fold], sizes[c] / FOLDS, (sizes[c] + FOLDS - 1) / FOLDS);
  assert_memory_equal(first, again, sizeof strata);
  assert_memory_not_equal(first, other, sizeof strata);
  free(first);
  free(again);
  free(other);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(figures_follow_from_the_counts),
      cmocka_unit_test(folds_are_even_in_each_class_and_follow_the_seed)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
