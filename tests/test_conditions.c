#include "base/bitset.h"
#include "base/hash.h"
#include "model/condition.h"
#include "support/testing.h"

#include <math.h>

static const char *TEXTS[] = {"a", "b", "c", "unseen", NULL};
enum { NAMED_TEXTS = 3, CONSTANTS = 4 };

static Condition random_test(Random *random, bool numeric, Arena *arena) {
  Condition test = {numeric ? IS_NUMBER + random_below(random, IS_AMONG_NUMBERS + 1 - IS_NUMBER)
                            : IS_TEXT + random_below(random, IS_NUMBER - IS_TEXT),
                    .text = NULL};
  const char **texts = arena_allocate(arena, NAMED_TEXTS, sizeof *texts);
  double *numbers = arena_allocate(arena, CONSTANTS, sizeof *numbers);
  size_t count = 0, members = 1 + random_below(random, 7);
  EACH_BIT (i, members) {
    texts[count] = TEXTS[i];
    numbers[count++] = (double)i;
  }
  if (tests_text(&test))
    test = among_texts(0, texts, count);
  else if (test.kind == IS_AMONG_NUMBERS)
    test = among_numbers(0, numbers, count);
  else if (test.kind >= IS_EQUAL)
    test.number = random_below(random, 2 * CONSTANTS) / 2.0;
  if (test.kind == IS_BETWEEN) {
    test.upper = test.number + 1 + random_below(random, 2);
    test.lower_closed = random_below(random, 2);
    test.upper_closed = random_below(random, 2);
  }
  test.negated = random_below(random, 2);
  return test;
}

static void a_merged_condition_holds_where_its_parts_do(void **state) {
  (void)state;
  Random random = {1};
  size_t seen[ALWAYS_HOLDS + 1] = {0};
  for (int trial = 0; trial < 20000; trial++) {
    Arena arena = {0};
    bool numeric = trial & 1, whole = trial & 2;
    MergeKind kind = trial & 4 ? BOTH : EITHER;
    Condition a = random_test(&random, numeric, &arena), b = random_test(&random, numeric, &arena);
    Condition merged;
    MergeResult result = condition_merge(&a, &b, kind, whole, &arena, &merged);
    seen[result]++;
    for (int i = 0; result != NOT_MERGED && i < 40; i++) {
      const char *text = numeric ? NULL : TEXTS[i % COUNT_OF(TEXTS)];
      double number = !numeric || !i ? NAN : whole ? i - 8 : (i - 8) / 4.0;
      bool first = cell_passes(&a, text, number), second = cell_passes(&b, text, number);
      assert_int_equal(result == MERGED ? cell_passes(&merged, text, number)
                                        : result == ALWAYS_HOLDS,
                       kind == BOTH ? first && second : first || second);
    }
    arena_free(&arena);
  }
  for (size_t i = 0; i < COUNT_OF(seen); i++)
    assert_true(seen[i] > 500);
}

static void an_implied_test_goes_and_two_bounds_are_an_interval(void **state) {
  (void)state;
  Arena arena = {0};
  Condition not_two = {IS_EQUAL, true, .number = 2}, above = {IS_ABOVE, .number = 2};
  Condition above_one = {IS_ABOVE, .number = 1}, at_most = {IS_AT_MOST, .number = 5}, merged;
  assert_int_equal(condition_merge(&not_two, &above, BOTH, false, &arena, &merged), MERGED);
  assert_true(condition_equal(&merged, &above));
  assert_int_equal(condition_merge(&not_two, &above_one, BOTH, false, &arena, &merged), NOT_MERGED);
  assert_int_equal(condition_merge(&not_two, &above_one, BOTH, true, &arena, &merged), MERGED);
  assert_true(condition_equal(&merged, &above));
  assert_int_equal(condition_merge(&at_most, &above, BOTH, false, &arena, &merged), MERGED);
  assert_true(condition_equal(
      &merged, &(Condition){IS_BETWEEN, .number = 2, .upper = 5, .upper_closed = true}));
  arena_free(&arena);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_merged_condition_holds_where_its_parts_do),
      cmocka_unit_test(an_implied_test_goes_and_two_bounds_are_an_interval)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
