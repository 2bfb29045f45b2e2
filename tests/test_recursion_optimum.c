/* The search with recursion and invention against plain enumeration of whole programs, with and
 * without a wrong label. */
#include "search/search.h"
#include "support/naive.h"

enum { TASKS = 600, MOST_PLANTED = 3, LARGEST = 8 };

typedef struct {
  const Toy *toy;
  NaiveRules rules;
  const NaiveRule *program[LARGEST];
  unsigned best;
  unsigned error_price; /* in literals */
} Enumeration;

static bool has_call(const Toy *toy, const NaiveRule *rule) {
  for (size_t i = 0; i < rule->length; i++)
    if (toy->predicates[rule->body[i].predicate].in_head)
      return true;
  return false;
}

/* More rules never unprove a negative, and never make a program allowed. */
static void enumerate(Enumeration *enumeration, size_t first, size_t count, unsigned size) {
  const Toy *toy = enumeration->toy;
  if (!naive_allows(toy, enumeration->program, count))
    return;
  Word model = naive_model(toy, enumeration->program, count);
  unsigned least = size + enumeration->error_price * count_bits(model & toy->negatives);
  enumeration->best = MIN(enumeration->best,
                          least + enumeration->error_price * count_bits(toy->positives & ~model));
  for (size_t i = first; i < enumeration->rules.count; i++) {
    const NaiveRule *rule = enumeration->program[count] = &enumeration->rules.items[i];
    if (least + rule->length + 1 >= enumeration->best)
      return;
    enumerate(enumeration, i + 1, count + 1, size + rule->length + 1);
  }
}

static int shortest_first(const void *a, const void *b) {
  return (int)((const NaiveRule *)a)->length - (int)((const NaiveRule *)b)->length;
}

/* Labels the examples by a random program that needs its calls, and returns its size or 0. */
static unsigned plant(Random *random, Toy *toy, const NaiveRules *rules) {
  for (int attempt = 0; rules->count && attempt < 3000; attempt++) {
    const NaiveRule *program[MOST_PLANTED], *plain[MOST_PLANTED];
    size_t count = 2 + random_below(random, 2), plain_count = 0;
    unsigned size = 0;
    for (size_t i = 0; i < count; i++) {
      program[i] = &rules->items[random_below(
          random, 1 + random_below(random, i ? MIN(rules->count, 40 * i * i * i) : rules->count))];
      size += program[i]->length + 1;
      if (!has_call(toy, program[i]))
        plain[plain_count++] = program[i];
    }
    if (size + toy->invention > LARGEST || !naive_allows(toy, program, count))
      continue;
    Word all = low_bits(toy_rows(toy, toy->predicates[0].arity));
    Word model = naive_model(toy, program, count);
    if (model != all && count_bits(model) > 1 + count_bits(naive_model(toy, plain, plain_count))) {
      toy->positives = model;
      toy->negatives = all & ~model;
      return size;
    }
  }
  return 0;
}

static void ignore(const Search *search) { (void)search; }

static bool calls_anything(const Task *task, const Program *program) {
  Text text = {0};
  write_program(&text, task->terms, program);
  bool calls = strstr(text_string(&text), " f(") || strstr(text_string(&text), " inv");
  VEC_FREE(text);
  return calls;
}

static bool finds(Task *task, unsigned wanted, unsigned switched_off, size_t *with_calls) {
  task->run->options.no_pruning = switched_off;
  Search search;
  search_run(&search, task, ignore);
  unsigned cost = program_size(&search.best.program) + confusion_errors(search.best.score);
  bool right = search.status == OPTIMAL && cost == wanted;
  *with_calls += !switched_off && calls_anything(task, &search.best.program);
  if (!right) {
    Text text = {0};
    write_program(&text, task->terms, &search.best.program);
    print_error("without pruning %#x: wanted cost %u, found\n%s", switched_off, wanted,
                text_string(&text));
    VEC_FREE(text);
  }
  search_free(&search);
  return right;
}

static void matches_enumeration(void **state) {
  (void)state;
  size_t with_calls = 0;
  for (uint64_t seed = 0; seed < TASKS; seed++) {
    Random random = {seed};
    Toy toy = toy_recursive(&random);
    Enumeration enumeration = {&toy, .rules = naive_rules(&toy)};
    VEC_SORT(enumeration.rules, shortest_first);
    enumeration.best = plant(&random, &toy, &enumeration.rules);
    bool noisy = seed % 4 == 0 && !toy.invention && enumeration.best < LARGEST - 1;
    enumeration.error_price = noisy ? 1 : NO_SIZE;
    if (enumeration.best) {
      Word flipped =
          noisy ? BIT(random_below(&random, toy_rows(&toy, toy.predicates[0].arity))) : 0;
      toy.positives ^= flipped;
      toy.negatives ^= flipped;
      enumeration.best += noisy;
      enumerate(&enumeration, 0, 0, 0);
      ToyFiles files = toy_files(&toy);
      Run *run = test_run();
      run->options.noisy = noisy;
      Task *task = toy_load(run, &files);
      if (!finds(task, enumeration.best, 0, &with_calls) ||
          !finds(task, enumeration.best, 1U << seed % PRUNING_RULES, &with_calls)) {
        toy_print(&files);
        fail_msg("seed %lu", seed);
      }
      assert_null(tuning_read(&run->tuning, "least"));
      if (!finds(task, enumeration.best, 0, &(size_t){0}))
        fail_msg("seed %lu, with --tune least", seed);
      task_free(task);
      run_free(run);
      toy_files_free(&files);
    }
    VEC_FREE(enumeration.rules);
  }
  assert_true(with_calls > TASKS / 8);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(matches_enumeration)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
