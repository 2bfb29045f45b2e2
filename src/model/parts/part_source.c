/* The smallest tests are offered at the start, whatever the labels, since many matter only beside
 * another. After that, each request refines the parts that best fit its residuals or leave most
 * room to, and offers the few tests that fit them better than chance would among so many. */
#include "model/parts/part_source.h"

#include "base/numbers.h"

#include <math.h>

enum {
  FIRST_LEVELS = 2,       /* of refinement before any request */
  FIRST_GROUPS = 300,     /* of tests that are offered then */
  FIRST_MEMBERS = 300000, /* of those tests' smaller sides, which a learner's step passes over */
  BEAM_WIDTH = 6,
  ROUNDS = 2, /* of refinement in one request */
  OFFERED_AT_ONCE = 4,
  CONTEXT_DRAWS = 4
};
/* In steps, at an effort of 1; and the shares of them for the first tests, and for one request. */
static const double USUAL_STEPS = 6e7, FIRST_SHARE = 0.2, REQUEST_SHARE = 0.04;
/* The best of 2^b useless tests gains about 1.4 b, but many of the tests are nearly the same. */
static const float CHANCE_GAIN_PER_BIT = 0.7F;
static const float PROMISE_PER_BIT = 0.3F;
/* The share of a test's bits that a tree pays. With rare positives, all of them leave it too few
 * leaves to rank by, in cross-validation on training examples. */
static const float TREE_SHARE_OF_BITS = 0.6F;
static const float LEAST_MERIT = 1e-3F; /* less is rounding */

/* How an entry of the pool suits the present request, and whether it has been offered. */
typedef struct PartStanding {
  float merit;      /* its gain, less what chance would give */
  float promise;    /* the same for the best refinement that there could be */
  uint32_t above;   /* the test on the path that it is or refines, or NO_TEST */
  uint32_t extends; /* of its last offer below a test */
  bool offered_alone;
} PartStanding;

typedef float Residuals __attribute__((vector_size(4 * sizeof(float))));
enum { RESIDUAL, WEIGHT, EXCESS, SQUARE };

typedef struct {
  PartSource *parts;
  const TestRequest *request;
  const Word *among;
  Residuals *by_example, all;
  size_t judged; /* entries */
} PartRequest;

typedef struct {
  float key;
  uint32_t entry;
} RankedPart;
typedef VEC(RankedPart) RankedParts;

static int by_key(const void *a, const void *b) {
  const RankedPart *first = a, *second = b;
  return first->key != second->key ? COMPARE(second->key, first->key)
                                   : COMPARE(first->entry, second->entry);
}

/* Keeps the `most` with the highest keys, in order. */
static void keep_best(RankedParts *best, size_t most, float key, size_t entry) {
  if (best->count == most && key <= VEC_LAST(*best).key)
    return;
  best->count -= best->count == most;
  VEC_PUSH(*best, (RankedPart){key, (uint32_t)entry});
  for (RankedPart *at = &VEC_LAST(*best); at > best->items && at[-1].key < key; at--) {
    *at = at[-1];
    at[-1] = (RankedPart){key, (uint32_t)entry};
  }
}

static PartStanding *standing_of(PartSource *parts, size_t entry) {
  while (parts->standings.count <= entry)
    VEC_PUSH(parts->standings, (PartStanding){.above = NO_TEST, .extends = NO_TEST});
  return &parts->standings.items[entry];
}

static bool is_on_offer(const PartStanding *standing, uint32_t extends) {
  return extends == NO_TEST ? standing->offered_alone : standing->extends == extends;
}

static bool offer_entry(PartSource *parts, uint32_t index, uint32_t extends, bool starts_group) {
  PooledPart *entry = &parts->pool.entries.items[index];
  PartStanding *standing = standing_of(parts, index);
  OfferedPart offer = {.entry = index};
  if (!entry->usable || is_on_offer(standing, extends) ||
      !(entry->usable = part_pool_test(&parts->pool, entry, &offer.meaning)))
    return false;
  Test test = {entry->cover, entry->size, entry->bits, .extends = extends};
  if (extends != NO_TEST) {
    const PooledPart *above = &parts->pool.entries.items[parts->offered.items[extends].entry];
    test.size -= above->size;
    test.bits -= above->bits;
  }
  if (parts->pool.sample->run->options.model == SHAPE_TREE)
    test.bits *= TREE_SHARE_OF_BITS;
  test_source_add(&parts->source, test, starts_group, entry->least > 1);
  VEC_PUSH(parts->offered, offer);
  standing->offered_alone |= extends == NO_TEST;
  standing->extends = extends == NO_TEST ? standing->extends : extends;
  return true;
}

static bool count_the_same(const PooledPart *a, const PooledPart *b) {
  return a->least > 1 && b->least > 1 && a->parent == b->parent && a->counted == b->counted;
}

/* A count comes with all its other thresholds. */
static void offer_group(PartSource *parts, uint32_t index, uint32_t extends) {
  const PooledPart *entries = parts->pool.entries.items;
  uint32_t first = index, last = index;
  while (first && count_the_same(&entries[first - 1], &entries[index]))
    first--;
  while (last + 1 < parts->pool.entries.count &&
         count_the_same(&entries[last + 1], &entries[index]))
    last++;
  for (bool started = false; first <= last; first++)
    started |= offer_entry(parts, first, extends, !started);
}

/* About twice the fall in the loss from giving these examples points of their own. The 1 is a
 * ridge. */
static float split_gain(const PartRequest *ask, Residuals sums) {
  float share = sums[WEIGHT] / ask->all[WEIGHT];
  float slope = sums[RESIDUAL] - share * ask->all[RESIDUAL];
  return slope * slope / (fmaxf(0, share * (1 - share)) * ask->all[SQUARE] + 1);
}

VECTOR_KERNEL static Residuals sum_residuals(const PartRequest *ask, const Word *cover) {
  Residuals sums = {0};
  size_t words = ask->parts->source.words, added = 0;
  for (size_t w = 0; w < words; w++) {
    added += count_bits(cover[w] & ask->among[w]);
    EACH_BIT (bit, cover[w] & ask->among[w])
      sums += ask->by_example[w * WORD_BITS + bit];
  }
  ask->parts->pool.steps += (long)(added + words) / 16;
  return sums;
}

/* At best, a refinement keeps just the examples whose residuals have one sign. */
static void judge_entry(PartRequest *ask, size_t index) {
  PartSource *parts = ask->parts;
  const PooledPart *entries = parts->pool.entries.items, *entry = &entries[index];
  PartStanding *standing = standing_of(parts, index);
  if (standing->above == NO_TEST && entry->parent != NO_PART)
    standing->above = parts->standings.items[entry->parent].above;
  if (!entry->usable && !entry->open)
    return;
  float bits = entry->bits;
  if (standing->above != NO_TEST)
    bits -= entries[parts->offered.items[standing->above].entry].bits;
  Residuals sums = sum_residuals(ask, entry->cover);
  float larger_side = fmaxf(sums[EXCESS], sums[EXCESS] - sums[RESIDUAL]);
  standing->merit = split_gain(ask, sums) - CHANCE_GAIN_PER_BIT * bits;
  standing->promise = log2f(larger_side + 1e-9F) - PROMISE_PER_BIT * bits;
}

static void judge_new_entries(PartRequest *ask) {
  const PartPool *pool = &ask->parts->pool;
  for (; ask->judged < pool->entries.count; ask->judged++)
    judge_entry(ask, ask->judged);
}

static void refine_ranked(PartPool *pool, const RankedParts *ranked, double until) {
  enum { BATCH = 4 };
  for (size_t next = 0; next < ranked->count && (double)pool->steps < until;) {
    uint32_t batch[BATCH];
    size_t count = 0;
    for (; next < ranked->count && count < BATCH; next++)
      if (pool->entries.items[ranked->items[next].entry].open)
        batch[count++] = ranked->items[next].entry;
    part_pool_refine(pool, batch, count);
  }
}

static void refine_best(PartRequest *ask, double until) {
  PartPool *pool = &ask->parts->pool;
  RankedParts fitting = {0}, promising = {0}, both = {0};
  for (size_t i = 0; i < pool->entries.count; i++)
    if (pool->entries.items[i].open) {
      keep_best(&fitting, BEAM_WIDTH, ask->parts->standings.items[i].merit, i);
      keep_best(&promising, BEAM_WIDTH, ask->parts->standings.items[i].promise, i);
    }
  for (size_t i = 0; i < fitting.count; i++) {
    VEC_PUSH(both, fitting.items[i]);
    VEC_PUSH(both, promising.items[i]);
  }
  refine_ranked(pool, &both, until);
  VEC_FREE(fitting);
  VEC_FREE(promising);
  VEC_FREE(both);
}

static void offer_best(PartRequest *ask) {
  PartSource *parts = ask->parts;
  RankedParts best = {0};
  for (size_t i = 0; i < parts->pool.entries.count; i++) {
    const PartStanding *standing = &parts->standings.items[i];
    if (parts->pool.entries.items[i].usable && standing->merit > LEAST_MERIT)
      keep_best(&best, OFFERED_AT_ONCE, standing->merit, i);
  }
  VEC_EACH (ranked, best)
    offer_group(parts, ranked->entry, parts->standings.items[ranked->entry].above);
  VEC_FREE(best);
}

/* The variables of a part that holds on the path may be used below it. A count binds none. */
static void mark_path(PartSource *parts, const TestRequest *request) {
  VEC_EACH (standing, parts->standings)
    standing->above = NO_TEST;
  for (size_t i = 0; i < request->above_count; i++) {
    const OfferedPart *offer = &parts->offered.items[test_number(request->above[i])];
    if (!test_is_negated(request->above[i]) && offer->meaning.least == 1)
      standing_of(parts, offer->entry)->above = test_number(request->above[i]);
  }
}

static void answer(PartSource *parts, const TestRequest *request, const Word *among) {
  PartRequest ask = {parts, request, among, .by_example = NEW(Residuals, parts->source.examples)};
  BITSET_EACH (example, among, parts->source.words) {
    float residual = (float)request->residuals[example];
    float weight = request->weights ? (float)request->weights[example] : 1;
    ask.by_example[example] =
        (Residuals){residual, weight, fmaxf(residual, 0), residual * residual};
    ask.all += ask.by_example[example];
  }
  mark_path(parts, request);
  if (ask.all[WEIGHT] > 0) {
    judge_new_entries(&ask);
    double until =
        fmin((double)parts->pool.steps + REQUEST_SHARE * parts->most_steps, parts->most_steps);
    for (size_t round = 0; round < ROUNDS && (double)parts->pool.steps < until; round++) {
      refine_best(&ask, until);
      judge_new_entries(&ask);
    }
    offer_best(&ask);
  }
  free(ask.by_example);
}

/* A score's rules are conjunctions, so tests are also sought for the examples that pass another.
 * That one is the best of a few random draws, by the errors that it holds. */
static void answer_within_a_test(PartSource *parts, const TestRequest *request) {
  const TestSource *source = &parts->source;
  Word *among = NEW(Word, source->words);
  double most = -1;
  SignedTest best = 0;
  for (int draw = 0; draw < CONTEXT_DRAWS; draw++) {
    SignedTest test = signed_test(random_below(&parts->random, source->tests.count), false);
    double squares = 0, count = 1;
    test_filter(source, test, request->among, among);
    BITSET_EACH (example, among, source->words) {
      squares += request->residuals[example] * request->residuals[example];
      count++;
    }
    best = squares / sqrt(count) > most ? test : best;
    most = fmax(most, squares / sqrt(count));
  }
  test_filter(source, best, request->among, among);
  answer(parts, request, among);
  free(among);
}

static void grow_parts(TestSource *source, const TestRequest *request) {
  PartSource *parts = (PartSource *)source;
  Run *run = parts->pool.sample->run;
  if (run_stopped(run) || (double)parts->pool.steps > 2 * parts->most_steps)
    return;
  answer(parts, request, request->among);
  if (!request->above_count && source->tests.count && !run_stopped(run))
    answer_within_a_test(parts, request);
}

/* Those come first that take few bits to name, and divide the examples evenly. */
static RankedParts simplest_entries(const PartPool *pool, size_t all) {
  RankedParts ranked = {0};
  VEC_EACH (entry, pool->entries) {
    float smaller_side = (float)MIN(entry->support, all - entry->support);
    float key = log2f(entry->usable ? smaller_side : (float)entry->support) - entry->bits;
    VEC_PUSH(ranked, (RankedPart){key, (uint32_t)(entry - pool->entries.items)});
  }
  VEC_SORT(ranked, by_key);
  return ranked;
}

static void offer_simplest(PartSource *parts) {
  PartPool *pool = &parts->pool;
  const Sample *sample = pool->sample;
  size_t all = bitset_count(sample->targets.items[pool->target].examples, sample->words);
  for (int level = 0; level < FIRST_LEVELS; level++) {
    RankedParts ranked = simplest_entries(pool, all);
    refine_ranked(pool, &ranked, FIRST_SHARE * parts->most_steps);
    VEC_FREE(ranked);
  }
  RankedParts ranked = simplest_entries(pool, all);
  double members = 0;
  for (size_t i = 0; i < ranked.count && parts->source.groups.count < FIRST_GROUPS &&
                     members < FIRST_MEMBERS && !run_stopped(sample->run);
       i++) {
    const PooledPart *entry = &pool->entries.items[ranked.items[i].entry];
    size_t before = parts->source.groups.count;
    offer_group(parts, ranked.items[i].entry, NO_TEST);
    members +=
        parts->source.groups.count > before ? (double)MIN(entry->support, all - entry->support) : 0;
  }
  VEC_FREE(ranked);
}

void part_source_open(PartSource *parts, Sample *sample, RefinementCache *cache, size_t target,
                      size_t shares) {
  const Options *options = &sample->run->options;
  size_t examples = sample->words * WORD_BITS;
  *parts = (PartSource){{examples, sample->words, .grow = grow_parts},
                        {2, NEW(double, examples), NULL},
                        .most_steps = USUAL_STEPS * options->effort / (double)shares,
                        .random = {(uint64_t)options->seed}};
  const Word *own = sample->targets.items[target].examples;
  for (size_t i = 0; i < examples; i++)
    parts->response.values[i] = !bitset_has(own, i) ? NAN : i < sample->positives ? 0 : 1;
  part_pool_init(&parts->pool, sample, cache, target);
  offer_simplest(parts);
}

void part_source_close(PartSource *parts) {
  test_source_free(&parts->source);
  free(parts->response.values);
  part_pool_free(&parts->pool);
  VEC_FREE(parts->offered);
  VEC_FREE(parts->standings);
}
