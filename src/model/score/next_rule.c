/* Bodies grow greedily, from both sides of the best single test and from parts of the rules so far.
 * The latter find what matters only together with a test that the score has already used up. */
#include "model/score/next_rule.h"

#include "base/hash.h"
#include "base/numbers.h"

/* A body goes on growing past one test that does not pay, as the next may. */
enum { MOST_SETBACKS = 2 };
/* These were chosen on splits of training tables. The ridge keeps a few stray examples from making
 * a rule; a test is charged for the bits that name it; and a rule counts as so many literals more
 * than its body, which favours one long rule over two short ones. */
static const float SEARCH_RIDGE = 2;
static const double GAIN_PER_BIT = 0.7, RULE_OVERHEAD = 3.5;

typedef struct {
  PointsFit *fit;
  const TestBins *bins;
  const TestSource *source;
  size_t blocks, most_literals;
  Moments *histogram; /* by bin and block */
  Moments *all, *within,
      *sides;     /* over the training examples, the body's, and a test's two sides */
  Quad *inverse;  /* of the weight of `all` */
  Word *examples; /* the body's */
  float least_gain;
  double per_bit;
  ScoreBody best;
} BodySearch;

/* Twice the fall in the loss from a Newton step on the rule's points and the base together. */
static inline float gain_of(const BodySearch *search, const Moments *sums) {
  Quad gain = {0};
  for (size_t b = 0; b < search->blocks; b++) {
    Quad share = sums[b].weight * search->inverse[b];
    Quad slope = sums[b].residual - share * search->all[b].residual;
    Quad curvature = quad_positive(sums[b].weight * (1 - share)) + SEARCH_RIDGE;
    gain += quad_positive(slope * slope / curvature - search->least_gain);
  }
  return quad_sum(gain);
}

/* Below zero too, a smaller body is better. */
static inline double merit_of(const BodySearch *search, float gain, double bits, size_t size) {
  double net = gain - search->per_bit * bits, literals = (double)size + RULE_OVERHEAD;
  return gain <= 0 ? -INFINITY : net > 0 ? net / literals : net * literals;
}

static ScoreBody with_test(const BodySearch *search, ScoreBody body, SignedTest test) {
  body.tests[body.count++] = test;
  body.size += search->source->tests.items[test_number(test)].size;
  body.bits += search->source->tests.items[test_number(test)].bits;
  return body;
}

static ScoreBody without_test(const BodySearch *search, const SignedTest *tests, size_t count,
                              size_t left_out) {
  ScoreBody body = {0};
  for (size_t i = 0; i < count; i++)
    body = i == left_out ? body : with_test(search, body, tests[i]);
  return body;
}

static void select_examples(BodySearch *search, const ScoreBody *body) {
  memcpy(search->examples, search->fit->training, search->source->words * sizeof(Word));
  for (size_t i = 0; i < body->count; i++)
    test_filter(search->source, body->tests[i], search->examples, search->examples);
}

/* Sets `examples`, `within` and the body's merit. */
VECTOR_KERNEL static void evaluate_body(BodySearch *search, ScoreBody *body) {
  size_t words = search->source->words, blocks = search->blocks;
  select_examples(search, body);
  memset(search->within, 0, blocks * sizeof(Moments));
  for (size_t w = 0; w < words; w++)
    EACH_BIT (bit, search->examples[w])
      moments_add(search->within, search->fit->moments + (w * WORD_BITS + bit) * blocks, blocks);
  body->merit = merit_of(search, gain_of(search, search->within), body->bits, body->size);
}

VECTOR_KERNEL static void fill_histogram(BodySearch *search) {
  size_t blocks = search->blocks, added = 0;
  Moments *histogram = search->histogram;
  memset(histogram, 0, search->bins->tests.count * blocks * sizeof *histogram);
  BITSET_EACH (example, search->examples, search->source->words) {
    const Moments *own = search->fit->moments + example * blocks;
    Numbers bins = search->bins->of_example[example];
    added += bins.count + 4;
    if (blocks == 1)
      for (size_t i = 0; i < bins.count; i++)
        moments_add(histogram + bins.items[i], own, 1);
    else
      for (size_t i = 0; i < bins.count; i++)
        moments_add(histogram + bins.items[i] * blocks, own, blocks);
  }
  search->fit->work += (double)((added + 8 * search->bins->tests.count) * blocks);
}

static inline void subtract_moments(Moments *result, const Moments *from, const Moments *part,
                                    size_t blocks) {
  for (size_t b = 0; b < blocks; b++)
    result[b] = (Moments){from[b].residual - part[b].residual, from[b].weight - part[b].weight};
}

/* Whether a side of a test has no examples, but for the error of adding floats. */
static inline bool is_weightless(const BodySearch *search, const Moments *side) {
  Quad own = {0}, all = {0};
  for (size_t b = 0; b < search->blocks; b++) {
    own += side[b].weight;
    all += search->within[b].weight;
  }
  return quad_sum(own) <= 1e-5F * quad_sum(all);
}

/* The body with the best test of the axis; its merit is -INFINITY if there is none. */
VECTOR_KERNEL static ScoreBody best_on_axis(BodySearch *search, const ScoreBody *body,
                                            BinAxis axis) {
  size_t blocks = search->blocks;
  Moments *fails = search->sides, *passes = fails + blocks;
  memset(fails, 0, 2 * blocks * sizeof *fails);
  for (size_t bin = axis.first; bin <= axis.first + axis.cuts; bin++)
    moments_add(passes, search->histogram + bin * blocks, blocks);
  subtract_moments(search->histogram + axis.fullest * blocks, search->within, passes, blocks);
  float most = 0;
  SignedTest best = 0;
  for (size_t bin = axis.first; bin < axis.first + axis.cuts; bin++) {
    moments_add(fails, search->histogram + bin * blocks, blocks);
    subtract_moments(passes, search->within, fails, blocks);
    float gains[] = {gain_of(search, passes), gain_of(search, fails)};
    bool negated = gains[1] > gains[0];
    if (gains[negated] <= most || is_weightless(search, passes) || is_weightless(search, fails))
      continue;
    best = signed_test(search->bins->tests.items[bin], negated);
    most = gains[negated];
  }
  ScoreBody longer = with_test(search, *body, best);
  longer.merit = longer.size > search->most_literals
                     ? -INFINITY
                     : merit_of(search, most, longer.bits, longer.size);
  return longer;
}

static bool has_same_tests(const ScoreBody *body, const SignedTests *tests) {
  if (body->count != tests->count)
    return false;
  for (size_t i = 0; i < body->count; i++)
    if (!numbers_have(tests, body->tests[i]) &&
        (body->count > 1 || !numbers_have(tests, body->tests[i] ^ 1)))
      return false;
  return true;
}

static size_t count_examples(BodySearch *search, const ScoreBody *body) {
  select_examples(search, body);
  return bitset_count(search->examples, search->source->words);
}

/* Such a body would only repeat a shorter rule, to get round the ridge on its points. */
static bool has_idle_test(BodySearch *search, const ScoreBody *body) {
  size_t count = count_examples(search, body);
  for (size_t i = 0; i < body->count; i++) {
    ScoreBody shorter = without_test(search, body->tests, body->count, i);
    if (count_examples(search, &shorter) == count)
      return true;
  }
  return false;
}

/* The ridge leaves each rule's examples a residual, so a rule would otherwise be found again. */
static bool is_new(BodySearch *search, const ScoreBody *body) {
  VEC_EACH (rule, search->fit->rules)
    if (has_same_tests(body, &rule->body))
      return false;
  return !has_idle_test(search, body);
}

static void offer_body(BodySearch *search, const ScoreBody *body) {
  if (body->count && body->merit > search->best.merit && is_new(search, body))
    search->best = *body;
}

/* The best new body with one more test; it has no tests if there is none. */
static ScoreBody extend_body(BodySearch *search, ScoreBody body) {
  evaluate_body(search, &body);
  fill_histogram(search);
  ScoreBody best = {.merit = -INFINITY};
  VEC_EACH (axis, search->bins->axes) {
    ScoreBody longer = best_on_axis(search, &body, *axis);
    if (longer.merit > best.merit && is_new(search, &longer))
      best = longer;
  }
  return best;
}

static void grow_body(BodySearch *search, ScoreBody body) {
  for (int setbacks = 0; setbacks < MOST_SETBACKS && body.count < MOST_SCORE_TESTS &&
                         body.size < search->most_literals;) {
    ScoreBody longer = extend_body(search, body);
    if (!longer.count)
      return;
    offer_body(search, &longer);
    setbacks += longer.merit <= body.merit;
    body = longer;
  }
}

static void grow_from_best_test(BodySearch *search) {
  ScoreBody start = extend_body(search, (ScoreBody){0});
  if (!start.count)
    return;
  offer_body(search, &start);
  grow_body(search, start);
  start.tests[0] ^= 1;
  grow_body(search, start);
}

/* A rule as it is or without one test, or the opposite of a rule of one test. */
static void grow_from_rule(BodySearch *search, Random *random) {
  const PointsFit *fit = search->fit;
  size_t index = 1 + (size_t)(random_fraction(random) * (double)(fit->rules.count - 1));
  const SignedTests *tests = &fit->rules.items[index].body;
  size_t left_out = (size_t)(random_fraction(random) * (double)(tests->count + 1));
  ScoreBody body = without_test(search, tests->items, tests->count, left_out);
  if (!body.count)
    body = with_test(search, body, *tests->items ^ 1);
  body.merit = -INFINITY;
  grow_body(search, body);
}

/* An early test was chosen without the later ones, and may now be needless or misplaced. */
static void revise_best(BodySearch *search) {
  for (size_t left = search->best.count; left > 1 && search->best.count > 1; left--) {
    ScoreBody shorter = without_test(search, search->best.tests, search->best.count, 0);
    ScoreBody rotated = with_test(search, shorter, search->best.tests[0]);
    rotated.merit = search->best.merit;
    search->best = rotated;
    evaluate_body(search, &shorter);
    offer_body(search, &shorter);
    ScoreBody other = extend_body(search, shorter);
    offer_body(search, &other);
  }
}

/* A test alone says as much as its negation. The rarer side reads better, and fits sooner. */
static void prefer_rarer_side(BodySearch *search) {
  size_t words = search->source->words;
  search->best.tests[0] ^=
      2 * count_examples(search, &search->best) > bitset_count(search->fit->training, words);
}

static BodySearch body_search_new(PointsFit *fit, const TestBins *bins, size_t most_literals) {
  const ScoreProblem *problem = fit->problem;
  size_t blocks = problem->blocks;
  Moments *sums = NEW(Moments, (4 + bins->tests.count) * blocks);
  BodySearch search = {fit,
                       bins,
                       problem->source,
                       blocks,
                       most_literals,
                       .histogram = sums + 4 * blocks,
                       .all = sums,
                       .within = sums + blocks,
                       .sides = sums + 2 * blocks,
                       .inverse = NEW(Quad, blocks),
                       .examples = NEW(Word, problem->source->words),
                       .least_gain = (float)(least_output_gain(problem) * fit->dispersion),
                       .per_bit = GAIN_PER_BIT * fit->dispersion,
                       .best.merit = -INFINITY};
  evaluate_body(&search, &(ScoreBody){0});
  for (size_t b = 0; b < blocks; b++) {
    search.all[b] = search.within[b];
    search.inverse[b] = 1 / (search.all[b].weight + 1e-20F);
  }
  return search;
}

ScoreBody find_next_rule(PointsFit *fit, const TestBins *bins, size_t most_literals, size_t turn) {
  BodySearch search = body_search_new(fit, bins, most_literals);
  Random random = {hash_step(0, turn)};
  grow_from_best_test(&search);
  if (fit->rules.count > 1)
    grow_from_rule(&search, &random);
  revise_best(&search);
  if (search.best.count == 1)
    prefer_rarer_side(&search);
  free(search.all);
  free(search.inverse);
  free(search.examples);
  return search.best;
}
