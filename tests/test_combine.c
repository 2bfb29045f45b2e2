/* The six programs that Popper's authors use to present its combine stage. They give 12 as the size
 * of the best combination, {1, 3, 5}; but the third and the fifth cover as much alone, for 9. */
#include "support/testing.h"

#include "search/select/cover.h"

enum { PROGRAMS = 6, EXAMPLES = 8 };

static const char COVERED[] = "12356789";
static const struct {
  const char *examples;
  unsigned size;
} TABLE[PROGRAMS] = {{"123", 3}, {"9", 3}, {"13567", 4}, {"267", 4}, {"2589", 5}, {"89", 6}};

static Cover table_cover(void) {
  Cover cover = cover_new(EXAMPLES, PROGRAMS);
  for (size_t column = 0; column < PROGRAMS; column++) {
    cover.costs[column] = TABLE[column].size;
    for (size_t row = 0; row < EXAMPLES; row++)
      if (strchr(TABLE[column].examples, COVERED[row]))
        bitset_add(cover_options(&cover, row), column);
  }
  return cover;
}

static void the_smallest_combination_has_size_9(void **state) {
  (void)state;
  Run *run = test_run();
  Cover cover = table_cover();
  for (size_t row = 0; row < EXAMPLES; row++)
    assert_true(*cover_options(&cover, row) & (BIT(0) | BIT(2) | BIT(4)));
  unsigned cost = 12;
  Word chosen = 0;
  assert_true(cover_solve(run, &cover, 1000, &cost, &chosen));
  assert_int_equal(cost, 9);
  assert_int_equal(chosen, BIT(2) | BIT(4));
  cover_free(&cover);
  run_free(run);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(the_smallest_combination_has_size_9)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
