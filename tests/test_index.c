/* Every layout of an index answers as a scan of the facts would, in the same order. */
#include "support/testing.h"

#include "eval/database.h"

enum { ROWS = 17000, ARITY = 3, QUERIES = 30 };

static Task *long_task(Run *run, Random *random) {
  Text background = {0};
  for (int row = 0; row < ROWS; row++)
    text_printf(&background, "p(a%u,k%u,a%u).\n", random_below(random, 3),
                random_below(random, ROWS / 4), random_below(random, 3));
  test_provide(run, "t/bk.pl", background.items);
  test_provide(run, "t/exs.pl", "pos(f(k0)).");
  test_provide(run, "t/bias.pl", "head_pred(f,1). body_pred(p,3).");
  VEC_FREE(background);
  return task_read(run, "t");
}

static void compare_with_scan(const Index *index, const FactTable *facts, Mode mode,
                              const Term *args) {
  Answers answers = index_find(index, args, index->positions);
  size_t found = 0;
  for (size_t row = 0; row < facts->count; row++) {
    const Term *cells = fact_table_row(facts, row);
    bool agrees = true;
    EACH_BIT (position, mode)
      agrees &= cells[position] == args[position];
    if (agrees && found++ < answers.count)
      assert_memory_equal(cells, answers.rows + (found - 1) * ARITY, ARITY * sizeof *cells);
  }
  assert_int_equal(answers.count, found);
  assert_int_equal(index_has(index, args, index->positions), found > 0);
  assert_true(found <= index->largest_group);
}

static void every_mode_agrees_with_a_scan(void **state) {
  (void)state;
  Random random = {5};
  Run *run = test_run();
  Task *task = long_task(run, &random);
  assert_non_null(task);
  Database *database = database_new(task);
  Predicate *predicate = VEC_LAST(database->predicates);
  const FactTable *facts = predicate->signature.facts;
  for (Mode mode = 1; mode < BIT(ARITY); mode++)
    for (int query = 0; query < QUERIES; query++) {
      Term args[ARITY];
      for (size_t i = 0; i < ARITY; i++)
        args[i] = fact_table_row(facts, random_below(&random, facts->count))[query ? i : 0];
      compare_with_scan(index_of(predicate, mode), facts, mode, args);
    }
  assert_non_null(index_of(predicate, BIT(0) | BIT(1))->starts);
  assert_null(index_of(predicate, BIT(0) | BIT(2))->starts);
  database_free(database);
  task_free(task);
  run_free(run);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(every_mode_agrees_with_a_scan)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
