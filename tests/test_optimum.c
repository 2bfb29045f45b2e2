/* The search without recursion against plain enumeration, with each pruning rule on and off. */
#include "search/search.h"
#include "support/naive.h"

enum { TASKS = 2000 };

static NaiveOptimum naive_optimum(const Toy *toy) {
  NaiveSizes sizes = {0};
  NaiveRules rules = naive_rules(toy);
  VEC_EACH (rule, rules)
    naive_note_rule(&sizes, toy, naive_derive(toy, rule, NULL), rule->length + 1);
  VEC_FREE(rules);
  return naive_cheapest(&sizes);
}

static void ignore(const Search *search) { (void)search; }

static bool finds(Task *task, NaiveOptimum wanted, unsigned switched_off) {
  task->run->options.no_pruning = switched_off;
  Search search;
  search_run(&search, task, ignore);
  Confusion score = search.best.score;
  unsigned size = program_size(&search.best.program);
  bool right = search.status == (score.fn ? NO_SOLUTION : OPTIMAL) && !score.fp &&
               score.tp == wanted.covered && size == wanted.size;
  if (!right)
    print_error("without pruning %#x: size %u covers %ld; wanted size %u covering %u\n",
                switched_off, size, score.tp, wanted.size, wanted.covered);
  search_free(&search);
  return right;
}

static void matches_enumeration(void **state) {
  (void)state;
  size_t fitted = 0, several_rules = 0;
  for (uint64_t seed = 0; seed < TASKS; seed++) {
    Toy toy = toy_flat(&(Random){seed});
    NaiveOptimum wanted = naive_optimum(&toy);
    fitted += wanted.covered == count_bits(toy.positives);
    several_rules += wanted.size > toy.max_body + 1;
    ToyFiles files = toy_files(&toy);
    Run *run = test_run();
    Task *task = toy_load(run, &files);
    unsigned one = 1U << seed % PRUNING_RULES;
    if (!finds(task, wanted, 0) || !finds(task, wanted, one) ||
        (seed % 5 == 0 && !finds(task, wanted, low_bits(PRUNING_RULES) & ~one))) {
      toy_print(&files);
      fail_msg("seed %lu", seed);
    }
    assert_null(tuning_read(&run->tuning, "least"));
    if (!finds(task, wanted, 0))
      fail_msg("seed %lu, with --tune least", seed);
    task_free(task);
    run_free(run);
    toy_files_free(&files);
  }
  assert_in_range(fitted, TASKS / 5, TASKS - TASKS / 5);
  assert_true(several_rules > TASKS / 10);
}

/* Returns whether it reached the optimum, which it must never beat. */
static bool guesses(Task *task, NaiveOptimum optimum) {
  task->run->options.search = SEARCH_HEURISTIC;
  task->run->tuning.idle_rounds = 30;
  Search search;
  search_run(&search, task, ignore);
  unsigned size = program_size(&search.best.program);
  bool covers_all = search.best.score.tp == optimum.covered;
  assert_int_equal(search.best.score.fp, 0);
  assert_true(covers_all ? size >= optimum.size : search.best.score.tp < optimum.covered);
  search_free(&search);
  return covers_all && size == optimum.size;
}

static void guessing_stays_in_the_space(void **state) {
  (void)state;
  enum { GUESSED = 100 };
  size_t reached = 0;
  for (uint64_t seed = 0; seed < GUESSED; seed++) {
    Toy toy = toy_flat(&(Random){seed});
    ToyFiles files = toy_files(&toy);
    Run *run = test_run();
    Task *task = toy_load(run, &files);
    reached += guesses(task, naive_optimum(&toy));
    task_free(task);
    run_free(run);
    toy_files_free(&files);
  }
  assert_true(reached > GUESSED * 3 / 4);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(matches_enumeration),
                                     cmocka_unit_test(guessing_stays_in_the_space)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
