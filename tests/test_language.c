/* Constants, thresholds, arithmetic, negation and metarules against plain enumeration. */
#include "search/search.h"
#include "support/rich.h"

enum { TASKS = 300 };

static void ignore(const Search *search) { (void)search; }

/* Adds the program to `printed`. */
static bool finds(const Rich *rich, Task *task, NaiveOptimum wanted, unsigned switched_off,
                  Text *printed) {
  task->run->options.no_pruning = switched_off;
  Search search;
  search_run(&search, task, ignore);
  const Program *program = &search.best.program;
  Word proved = rich_run(rich, task->terms, program);
  bool right = search.status == (search.best.score.fn ? NO_SOLUTION : OPTIMAL) &&
               search.best.score.tp == wanted.covered && program_size(program) == wanted.size &&
               count_bits(proved & rich->toy.positives) == wanted.covered &&
               !(proved & rich->toy.negatives);
  size_t start = printed->count;
  write_program(printed, task->terms, program);
  if (!right)
    print_error("without pruning %#x, wanted size %u covering %u, and got\n%s", switched_off,
                wanted.size, wanted.covered, text_string(printed) + start);
  search_free(&search);
  return right;
}

/* The same order of programs, through the search that allows errors.  */
static bool finds_by_cost(const Rich *rich, Task *task, NaiveOptimum wanted,
                          unsigned switched_off) {
  task->run->options.no_pruning = switched_off;
  long usual = task->run->options.cost;
  task->run->options.cost = COST_FP_FN_SIZE - 1;
  Search search;
  search_run(&search, task, ignore);
  task->run->options.cost = usual;
  Word proved = rich_run(rich, task->terms, &search.best.program);

  bool right = search.cost.kind == COST_FP_FN_SIZE && search.status == OPTIMAL &&
               !(proved & rich->toy.negatives) &&
               count_bits(proved & rich->toy.positives) == search.best.score.tp &&
               search.best.score.tp == wanted.covered &&
               program_size(&search.best.program) == wanted.size;
  if (!right)
    print_error("by cost, wanted size %u covering %u\n", wanted.size, wanted.covered);
  search_free(&search);
  return right;
}

static size_t count_in(const Text *text, const char *part) {
  size_t count = 0;
  for (const char *at = text_string(text); (at = strstr(at, part)); at++)
    count++;
  return count;
}

static void matches_enumeration(void **state) {
  (void)state;
  Text printed = {0};
  for (uint64_t seed = 0; seed < TASKS; seed++) {
    Rich rich = rich_task(&(Random){seed});
    NaiveOptimum wanted = rich_optimum(&rich);
    ToyFiles files = rich_files(&rich);
    Run *run = test_run();
    Task *task = toy_load(run, &files);
    if (!finds(&rich, task, wanted, 0, &printed) ||
        !finds(&rich, task, wanted, 1U << seed % PRUNING_RULES, &printed) ||
        !finds_by_cost(&rich, task, wanted, seed % 2 << PRUNE_BOUNDARIES)) {
      toy_print(&files);
      fail_msg("seed %lu", seed);
    }
    assert_null(tuning_read(&run->tuning, "least"));
    if (!finds(&rich, task, wanted, 0, &printed) || !finds_by_cost(&rich, task, wanted, 0))
      fail_msg("seed %lu, with --tune least", seed);
    task_free(task);
    run_free(run);
    toy_files_free(&files);
  }
  static const char *const FEATURES[] = {"\\+", ">=", "=<", " + ", " * ", "f(A,2)", "p(A,2)"};
  for (size_t i = 0; i < COUNT_OF(FEATURES); i++)
    assert_true(count_in(&printed, FEATURES[i]) >= 4);
  VEC_FREE(printed);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(matches_enumeration)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
