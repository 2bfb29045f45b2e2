#include "support/testing.h"
#include "verify/folds.h"
#include "verify/scores.h"

static double figure(Confusion first, Confusion second, const char *name) {
  json_t *total = task_scores(first), *part = task_scores(second);
  scores_pool(total, part);
  json_t *figures = score_figures(total);
  assert_non_null(json_object_get(figures, name));
  double value = field_real(figures, name);
  json_decref(total);
  json_decref(part);
  json_decref(figures);
  return value;
}

static void figures_follow_from_the_pooled_counts(void **state) {
  (void)state;
  Confusion first = {.tp = 5, .fn = 1, .tn = 4}, second = {.tp = 1, .fn = 1, .tn = 4, .fp = 4};
  assert_float_equal(figure(first, second, "precision"), 0.6, 1e-6);
  assert_float_equal(figure(first, second, "recall"), 0.75, 1e-6);
  assert_float_equal(figure(first, second, "f1"), 2.0 / 3, 1e-6);
  assert_float_equal(figure(first, second, "accuracy"), 0.7, 1e-6);
  assert_float_equal(figure(first, second, "balanced_accuracy"), (0.75 + 2.0 / 3) / 2, 1e-6);
  assert_float_equal(figure((Confusion){.tp = 3}, (Confusion){.fn = 1}, "balanced_accuracy"), 0.75,
                     1e-6);
  assert_true(figure((Confusion){.tn = 3}, (Confusion){0}, "precision") == 0);
}

static void folds_are_even_in_each_class_and_follow_the_seed(void **state) {
  (void)state;
  enum { ITEMS = 103, FOLDS = 5, CLASSES = 3 };
  uint32_t strata[ITEMS];
  size_t sizes[CLASSES] = {0}, dealt[CLASSES][FOLDS] = {0};
  for (size_t i = 0; i < ITEMS; i++)
    sizes[strata[i] = i % 10 ? i % 2 : 2]++;
  uint32_t *first = assign_folds(&(Options){.folds = FOLDS, .seed = 1}, strata, ITEMS);
  uint32_t *again = assign_folds(&(Options){.folds = FOLDS, .seed = 1}, strata, ITEMS);
  uint32_t *other = assign_folds(&(Options){.folds = FOLDS, .seed = 2}, strata, ITEMS);
  for (size_t i = 0; i < ITEMS; i++)
    dealt[strata[i]][first[i] - 1]++;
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
      cmocka_unit_test(figures_follow_from_the_pooled_counts),
      cmocka_unit_test(folds_are_even_in_each_class_and_follow_the_seed)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
