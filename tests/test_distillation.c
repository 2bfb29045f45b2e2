#include "model/rules/distillation.h"
#include "support/testing.h"

enum { ROWS = 1024, WORDS = ROWS / WORD_BITS, CUTS = 31, COPIES = 3, BOUNDARY = 20 };

/* One column of numbers below 32, and the goal "above 20" with a tenth of its rows flipped. */
typedef struct {
  Word rows[1 + CUTS][WORDS], judged[WORDS], wanted[WORDS];
  Signal signals[1 + CUTS];
  Group group;
  OutputGoal goal;
  Problem problem;
} Ramp;

static Ramp *ramp_new(void) {
  Ramp *ramp = NEW(Ramp, 1);
  Random random = {1};
  for (size_t row = 0; row < ROWS; row++) {
    size_t number = random_below(&random, 1 + CUTS);
    for (size_t node = 0; node <= number; node++)
      bitset_add(ramp->rows[node], row);
    if ((number > BOUNDARY) != (random_fraction(&random) < 0.1))
      bitset_add(ramp->wanted, row);
  }
  for (size_t node = 0; node <= CUTS; node++)
    ramp->signals[node].rows = ramp->rows[node];
  bitset_fill(ramp->judged, ROWS);
  ramp->group = (Group){1, CUTS, true};
  ramp->goal = (OutputGoal){ramp->judged, ramp->wanted, ROWS, .copies = 1};
  ramp->problem = (Problem){WORDS,
                            {ramp->signals, 1 + CUTS, 0},
                            {&ramp->group, 1, 0},
                            {&ramp->goal, 1, 0},
                            .flat = false};
  return ramp;
}

static void blends_keep_cut_points_nested_and_the_forest_ignores_noise(void **state) {
  (void)state;
  Run *run = test_run();
  Ramp *ramp = ramp_new();
  Arena arena = {0};
  Problem blended = blend_rows(run, &ramp->problem, COPIES, &arena);
  const Signal *signals = blended.signals.items;
  for (size_t node = 1; node <= CUTS; node++) {
    assert_memory_equal(signals[node].rows, ramp->rows[node], sizeof ramp->rows[node]);
    assert_true(bitset_subset(signals[node].rows, signals[node - 1].rows, blended.words));
    double share = (double)bitset_count(signals[node].rows + WORDS, WORDS) / ROWS;
    assert_float_equal(share, (1 - (double)node / (1 + CUTS)), 0.1);
  }
  assert_memory_not_equal(signals[BOUNDARY].rows + WORDS, ramp->rows[BOUNDARY],
                          sizeof ramp->wanted);

  float *votes = forest_votes(run, &blended, blended.goals.items, WORDS, (Random){2});
  size_t wrong = 0;
  for (size_t row = 0; row < blended.words * WORD_BITS; row++)
    wrong += (votes[row] > 0) != bitset_has(signals[BOUNDARY + 1].rows, row);
  free(votes);
  assert_in_range(wrong, 0, COPIES * ROWS / 25);
  arena_free(&arena);
  free(ramp);
  run_free(run);
}

static void blends_stay_among_the_rows_of_their_class(void **state) {
  (void)state;
  Run *run = test_run();
  Ramp *ramp = ramp_new();
  memcpy(ramp->wanted, ramp->rows[BOUNDARY + 1], sizeof ramp->wanted);
  Arena arena = {0};
  Problem blended = blend_rows(run, &ramp->problem, COPIES, &arena);
  const Word *above = blended.signals.items[BOUNDARY + 1].rows + WORDS;
  size_t strayed = 0;
  for (size_t w = 0; w < WORDS; w++)
    strayed += count_bits(above[w] ^ ramp->wanted[w]);
  assert_in_range(strayed, 1, ROWS / 12);
  arena_free(&arena);
  free(ramp);
  run_free(run);
}

static void only_a_model_that_misses_something_is_distilled_by_a_worse_forest(void **state) {
  (void)state;
  Run *run = test_run();
  Ramp *ramp = ramp_new();
  Arena arena = {0};
  Problem blended;
  Word fitted[WORDS];
  /* Both models have memorised the labels of a third of the rows, so the forest errs more. */
  for (size_t missed = 0; missed <= 1; missed++) {
    for (size_t w = 0; w < WORDS; w++)
      fitted[w] =
          w < WORDS / 3 + 2 * missed ? ramp->wanted[w] : ramp->rows[BOUNDARY + 1 + missed][w];
    assert_int_equal(
        distil(run, &ramp->problem, fitted, (BlendAmount){COPIES, 1}, &arena, &blended), missed);
  }
  arena_free(&arena);
  free(ramp);
  run_free(run);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(blends_keep_cut_points_nested_and_the_forest_ignores_noise),
      cmocka_unit_test(blends_stay_among_the_rows_of_their_class),
      cmocka_unit_test(only_a_model_that_misses_something_is_distilled_by_a_worse_forest)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
