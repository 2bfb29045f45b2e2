/* Every cost against plain enumeration, with bounds, joins and each pruning rule on and off. */
#include "search/search.h"
#include "support/naive.h"

enum { TASKS = 500, MOST_EXAMPLES = 11, SUBSETS = 1 << MOST_EXAMPLES };

static const char *const COSTS[] = {"mdl",   "error",      "error,size", "fn,fp",
                                    "fp,fn", "fn,fp,size", "fp,fn,size"};

typedef struct {
  const char *cost;
  double fn_weight, fp_weight;
  unsigned max_rules, max_literals;
  bool join;
  RuleQuality quality;
} Variant;

/* The terms of a cost, most important first. */
typedef struct {
  double terms[3];
} Score;

static Score score_of(const Variant *variant, double size, double fn, double fp) {
  double errors = variant->fn_weight * fn + variant->fp_weight * fp;
  const Score scores[] = {{{size + errors}}, {{errors}},       {{errors, size}}, {{fn, fp}},
                          {{fp, fn}},        {{fn, fp, size}}, {{fp, fn, size}}};
  size_t index = 0;
  while (COSTS[index] != variant->cost)
    index++;
  return scores[index];
}

static bool is_less(Score a, Score b) {
  for (size_t i = 0; i < COUNT_OF(a.terms); i++)
    if (a.terms[i] != b.terms[i])
      return a.terms[i] < b.terms[i];
  return false;
}

static unsigned packed(Word rows, Word examples) {
  unsigned set = 0;
  EACH_BIT (row, examples)
    set = set << 1 | (rows >> row & 1);
  return set;
}

static bool has_quality(RuleQuality quality, double tp, double fp) {
  return tp >= (double)quality.least_positives && tp >= quality.least_precision * (tp + fp) &&
         (!quality.caps_negatives || fp <= (double)quality.most_negatives);
}

/* The least size of a rule, for each set of examples. Joining two rules intersects their sets. */
static void least_rules(const Toy *toy, const Variant *variant, unsigned *sizes) {
  Word examples = toy->positives | toy->negatives;
  for (size_t set = 0; set < SUBSETS; set++)
    sizes[set] = NO_SIZE;
  NaiveRules rules = naive_rules(toy);
  VEC_EACH (rule, rules) {
    unsigned *size = &sizes[packed(naive_derive(toy, rule, NULL), examples)];
    *size = MIN(*size, rule->length + 1);
  }
  VEC_FREE(rules);
  for (size_t a = SUBSETS; variant->join && a--;)
    for (size_t b = a; sizes[a] < NO_SIZE && b < SUBSETS; b++)
      sizes[a & b] = MIN(sizes[a & b], sizes[a] + sizes[b] - 1);
  unsigned positives = packed(toy->positives, examples);
  for (unsigned set = 0; set < SUBSETS; set++)
    if (!has_quality(variant->quality, count_bits(set & positives), count_bits(set & ~positives)))
      sizes[set] = NO_SIZE;
}

static Score naive_best(const Toy *toy, const Variant *variant) {
  static unsigned rule[SUBSETS], program[SUBSETS], sets[SUBSETS];
  least_rules(toy, variant, rule);
  size_t count = 0;
  for (unsigned set = 0; set < SUBSETS; set++) {
    program[set] = set ? NO_SIZE : 0;
    if (rule[set] < NO_SIZE)
      sets[count++] = set;
  }
  /* Going down, a set only improves larger ones, so a pass adds at most one rule. */
  for (unsigned pass = 0; pass < (variant->max_rules ? variant->max_rules : MOST_EXAMPLES); pass++)
    for (size_t set = SUBSETS; set--;)
      for (size_t i = 0; program[set] < NO_SIZE && i < count; i++)
        program[set | sets[i]] = MIN(program[set | sets[i]], program[set] + rule[sets[i]]);
  unsigned positives = packed(toy->positives, toy->positives | toy->negatives);
  Score best = score_of(variant, 0, count_bits(positives), 0);
  for (unsigned set = 0; set < SUBSETS; set++) {
    Score score =
        score_of(variant, program[set], count_bits(positives & ~set), count_bits(set & ~positives));
    if (program[set] < (variant->max_literals ? variant->max_literals + 1 : NO_SIZE) &&
        is_less(score, best))
      best = score;
  }
  return best;
}

static void ignore(const Search *search) { (void)search; }

static bool finds(Task *task, const Variant *variant, Score wanted, int strategy, unsigned off) {
  Options *options = &task->run->options;
  options->no_pruning = off;
  options->search = strategy;
  Search search;
  search_run(&search, task, ignore);
  Confusion counts = search.best.score;
  Score found =
      score_of(variant, program_size(&search.best.program), (double)counts.fn, (double)counts.fp);
  bool right = search.status == OPTIMAL && !is_less(found, wanted) && !is_less(wanted, found) &&
               search.lower_bound <= search.price;
  VEC_EACH (tie, search.ties)
    right &= !is_less(wanted, score_of(variant, program_size(&tie->program), (double)tie->score.fn,
                                       (double)tie->score.fp));
  if (!right)
    print_error("%s, strategy %d, without pruning %#x: found %g %g %g; wanted %g %g %g\n",
                variant->cost, strategy, off, found.terms[0], found.terms[1], found.terms[2],
                wanted.terms[0], wanted.terms[1], wanted.terms[2]);
  search_free(&search);
  return right;
}

/* Errors must be dear, or so few examples would never pay for a rule. */
static Variant random_cost(Random *random) {
  static const double WEIGHTS[] = {1, 1.5, 2.25, 4, 7};
  size_t cost = random_below(random, 2) ? 0 : random_below(random, COUNT_OF(COSTS));
  Variant variant = {COSTS[cost], .fn_weight = 1, 1};
  if (cost < 3) {
    variant.fn_weight = WEIGHTS[1 + random_below(random, COUNT_OF(WEIGHTS) - 1)];
    variant.fp_weight = WEIGHTS[random_below(random, COUNT_OF(WEIGHTS))];
  }
  return variant;
}

static Variant random_variant(Random *random, const Toy *toy) {
  Variant variant = random_cost(random);
  variant.max_rules = random_below(random, 5) ? 0 : 1 + random_below(random, 2);
  variant.max_literals = random_below(random, 6) ? 0 : 2 + random_below(random, 6);
  if (!random_below(random, 5))
    variant.quality = (RuleQuality){random_below(random, 2), random_below(random, 2),
                                    random_below(random, 3), 0.25 * random_below(random, 4)};
  /* Here every part is a rule too, so the joins of rules are the joins of parts. */
  const ToyPredicate *head = toy->predicates;
  variant.join = !toy->constraint && !head->directed && (toy->non_datalog || head->arity == 1) &&
                 random_below(random, 2);
  for (size_t i = 0; i < toy->count; i++)
    variant.join &= toy->predicates[i].arity && !toy->predicates[i].types[0] == !head->types[0];
  return variant;
}

static Run *variant_run(const Variant *variant) {
  Run *run = test_run();
  assert_null(options_set(&run->options, "cost", variant->cost));
  if (variant->fn_weight != 1) {
    run->options.fn_weight = variant->fn_weight;
    run->options.fp_weight = variant->fp_weight;
  }
  run->options.max_rules = variant->max_rules;
  run->options.max_literals = variant->max_literals;
  run->options.join = variant->join;
  return run;
}

static void each_cost_matches_enumeration(void **state) {
  (void)state;
  size_t trading = 0, joining = 0;
  for (uint64_t seed = 0; seed < TASKS; seed++) {
    Random random = {seed};
    Toy toy = toy_flat(&random);
    while (count_bits(toy.positives | toy.negatives) > MOST_EXAMPLES)
      toy.negatives &= toy.negatives - 1;
    Variant variant = random_variant(&random, &toy);
    Score wanted = naive_best(&toy, &variant);
    trading += is_less(wanted, score_of(&variant, 0, count_bits(toy.positives), 0));
    joining += variant.join;
    ToyFiles files = toy_files(&toy);
    Run *run = variant_run(&variant);
    Task *task = toy_load(run, &files);
    task->quality = variant.quality;
    run->options.all_opt = seed % 7 == 0;
    /* Joins of any length are too many to list without dominance. */
    unsigned off = 1U << seed % PRUNING_RULES & ~((unsigned)variant.join << PRUNE_DOMINANCE);
    if (!finds(task, &variant, wanted, -1, 0) || !finds(task, &variant, wanted, SEARCH_EXACT, 0) ||
        !finds(task, &variant, wanted, SEARCH_EXACT, off)) {
      toy_print(&files);
      fail_msg("seed %lu", seed);
    }
    task_free(task);
    run_free(run);
    toy_files_free(&files);
  }
  assert_true(trading > TASKS / 2 && joining > TASKS / 50);
}

enum { PROPERTIES = 5, PAIRS = PROPERTIES * (PROPERTIES + 1) / 2 };

/* Tries every set of the rules with one or two properties. A word holds all 64 examples. */
static Score best_of_pairs(const Variant *variant, const Word *holds, Word positives) {
  static Word covered[1 << PAIRS];
  static unsigned size[1 << PAIRS];
  Score best = score_of(variant, 0, count_bits(positives), 0);
  for (size_t a = 0, sets = 1; a < PROPERTIES; a++)
    for (size_t b = a; b < PROPERTIES; b++, sets *= 2)
      for (size_t set = 0; set < sets; set++) {
        Word rows = covered[sets + set] = covered[set] | (holds[a] & holds[b]);
        size[sets + set] = size[set] + 2 + (a != b);
        Score score = score_of(variant, size[sets + set], count_bits(positives & ~rows),
                               count_bits(rows & ~positives));
        best = is_less(score, best) ? score : best;
      }
  return best;
}

static ToyFiles property_files(const Word *holds, Word positives) {
  ToyFiles files = {0};
  text_add(&files.bias, "head_pred(f,1). max_vars(1). max_body(2).\n");
  for (int property = 0; property < PROPERTIES; property++) {
    text_printf(&files.bias, "body_pred(p%d,1).\n", property);
    EACH_BIT (example, holds[property])
      text_printf(&files.background, "p%d(%d).\n", property, (int)example);
  }
  for (int example = 0; example < WORD_BITS; example++)
    text_printf(&files.examples, "%s(f(%d)).\n", positives >> example & 1 ? "pos" : "neg", example);
  return files;
}

/* With this many examples, rules share their errors, which is what the lower bound relies on. */
static void selection_matches_enumeration(void **state) {
  (void)state;
  for (uint64_t seed = 0; seed < TASKS / 2; seed++) {
    Random random = {seed};
    Word holds[PROPERTIES];
    for (size_t i = 0; i < PROPERTIES; i++)
      holds[i] = random_next(&random);
    Word positives = (holds[0] & holds[1]) | (holds[2] & holds[3]), flipped = random_next(&random);
    positives ^= flipped & random_next(&random);
    Variant variant = random_cost(&random);
    ToyFiles files = property_files(holds, positives);
    Run *run = variant_run(&variant);
    Task *task = toy_load(run, &files);
    if (!finds(task, &variant, best_of_pairs(&variant, holds, positives), SEARCH_EXACT, 0))
      fail_msg("seed %lu", seed);
    task_free(task);
    run_free(run);
    toy_files_free(&files);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(each_cost_matches_enumeration),
                                     cmocka_unit_test(selection_matches_enumeration)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
