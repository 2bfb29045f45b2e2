#include "model/tree/splits.h"

#include "base/numbers.h"
#include "runtime/threads.h"

/* A node with less work than this is not worth waking the threads for. */
enum { PARALLEL_WORK = 100000, STEPS_PER_TERM = 5, MOST_RANKS = UINT16_MAX };
/* A side that weighs less is empty, but for rounding. */
static const double NO_WEIGHT = 1e-3;

/* The sums of some examples. The squares are of `amounts`, for each response: those of the examples
 * that were added, and those of the node's others. */
typedef struct SplitSums {
  double *amounts, *weights, *squares, *other_squares;
  Numbers first, next; /* the examples of each rank, as lists */
} SplitSums;

typedef struct {
  SplitFinder *splitter;
  NodeExamples examples;
  const SignedTests *path;
  const SplitSums *whole;
  Word *members; /* NULL if the examples are so few that it is quicker to go through them */
  Split *by_group;
} NodeSplitting;

void splitter_init(SplitFinder *splitter, Run *run, const TestSource *source, ResponseTerm *terms,
                   size_t responses, size_t width) {
  *splitter =
      (SplitFinder){run,   source, responses,
                    width, terms,  .sums = NEW(SplitSums, (size_t)run->options.threads + 1)};
  for (SplitSums *sums = splitter->sums; sums <= splitter->sums + run->options.threads; sums++) {
    /* The margin keeps two threads' sums out of one cache line. */
    sums->amounts = NEW(double, width + 3 * responses + 16);
    sums->weights = sums->amounts + width;
    sums->squares = sums->weights + responses;
    sums->other_squares = sums->squares + responses;
  }
}

void splitter_free(SplitFinder *splitter) {
  for (long i = 0; i <= splitter->run->options.threads; i++) {
    free(splitter->sums[i].amounts);
    VEC_FREE(splitter->sums[i].first);
    VEC_FREE(splitter->sums[i].next);
  }
  VEC_EACH (ranks, splitter->ranks)
    free(*ranks);
  VEC_FREE(splitter->ranks);
  free(splitter->sums);
}

static void empty_sums(const NodeSplitting *node, SplitSums *sums) {
  size_t responses = node->splitter->responses;
  memset(sums->amounts, 0, (node->splitter->width + 2 * responses) * sizeof(double));
  memmove(sums->other_squares, node->whole->squares, responses * sizeof(double));
}

static inline void add_example(const NodeSplitting *node, SplitSums *sums, size_t example) {
  size_t responses = node->splitter->responses;
  const ResponseTerm *term = node->splitter->terms + example * responses;
  for (size_t r = 0; r < responses; r++, term++) {
    double own = sums->amounts[term->estimate], other = node->whole->amounts[term->estimate] - own;
    sums->squares[r] += term->amount * (2 * own + term->amount);
    sums->other_squares[r] -= term->amount * (2 * other - term->amount);
    sums->amounts[term->estimate] += term->amount;
    sums->weights[r] += term->weight;
  }
}

/* Offers the split between the examples that were added and the others. */
static inline void offer_split(const NodeSplitting *node, const SplitSums *sums, uint32_t test,
                               Split *best) {
  double gain = 0;
  bool divides = false;
  for (size_t r = 0; r < node->splitter->responses; r++) {
    double all = node->whole->weights[r], own = sums->weights[r];
    if (own > NO_WEIGHT && all - own > NO_WEIGHT) {
      gain += sums->squares[r] / own + sums->other_squares[r] / (all - own) -
              node->whole->squares[r] / all;
      divides = true;
    }
  }
  if (divides && gain > best->gain)
    *best = (Split){test, gain};
}

static bool narrows(const TestSource *source, TestGroup group) {
  return bitset_subset(source->tests.items[group.first + group.count - 1].holds,
                       source->tests.items[group.first].holds, source->words);
}

static void rank_examples(void *data, size_t index, size_t worker) {
  (void)worker;
  SplitFinder *splitter = data;
  const TestSource *source = splitter->source;
  size_t number = splitter->ranks.count + index;
  TestGroup group = source->groups.items[number];
  uint16_t *ranks = NULL;
  if (group.ordered && group.count > 1 && group.count < MOST_RANKS) {
    /* The last entry says in which order the tests come. */
    ranks = NEW(uint16_t, source->words * WORD_BITS + 1);
    bool narrowing = narrows(source, group);
    ranks[source->words * WORD_BITS] = narrowing;
    const Test *tests = source->tests.items + group.first;
    for (size_t rank = 1; rank <= group.count; rank++) {
      const Test *test = narrowing ? &tests[rank - 1] : &tests[group.count - rank];
      const Word *narrower = rank == group.count ? NULL : test[narrowing ? 1 : -1].holds;
      for (size_t w = 0; w < source->words; w++)
        EACH_BIT (bit, test->holds[w] & ~(narrower ? narrower[w] : 0))
          ranks[w * WORD_BITS + bit] = (uint16_t)rank;
    }
  }
  splitter->ranks.items[number] = ranks;
}

/* Between two ranks that occur, the middle test is the best guess for new examples. */
static void sweep_ranks(const NodeSplitting *node, SplitSums *sums, TestGroup group,
                        const uint16_t *ranks, Split *best) {
  VEC_RESERVE(sums->first, group.count + 1);
  VEC_RESERVE(sums->next, node->examples.count);
  uint32_t *first = memset(sums->first.items, 0, (group.count + 1) * sizeof *first);
  for (uint32_t i = 0; i < node->examples.count; i++) {
    sums->next.items[i] = first[ranks[node->examples.items[i]]];
    first[ranks[node->examples.items[i]]] = i + 1;
  }
  bool narrowing = ranks[node->splitter->source->words * WORD_BITS];
  empty_sums(node, sums);
  for (uint32_t rank = 0, before = NO_TEST; rank <= group.count; rank++) {
    if (!first[rank])
      continue;
    uint32_t middle = (before + rank) / 2;
    if (before != NO_TEST)
      offer_split(node, sums, group.first + (narrowing ? middle : group.count - 1 - middle), best);
    for (uint32_t i = first[rank]; i; i = sums->next.items[i - 1])
      add_example(node, sums, node->examples.items[i - 1]);
    before = rank;
  }
}

static void try_test(const NodeSplitting *node, SplitSums *sums, uint32_t test, Split *best) {
  const TestSource *source = node->splitter->source;
  const Word *holds = source->tests.items[test].holds;
  empty_sums(node, sums);
  for (size_t w = 0; node->members && w < source->words; w++)
    EACH_BIT (bit, holds[w] & node->members[w])
      add_example(node, sums, w * WORD_BITS + bit);
  for (size_t i = 0; !node->members && i < node->examples.count; i++)
    if (bitset_has(holds, node->examples.items[i]))
      add_example(node, sums, node->examples.items[i]);
  offer_split(node, sums, test, best);
}

static bool may_stand_here(const NodeSplitting *node, uint32_t test) {
  uint32_t extends = node->splitter->source->tests.items[test].extends;
  return extends == NO_TEST || numbers_have(node->path, signed_test(extends, false));
}

static void split_by_group(void *data, size_t index, size_t worker) {
  const NodeSplitting *node = data;
  TestGroup group = node->splitter->source->groups.items[index];
  const uint16_t *ranks = node->splitter->ranks.items[index];
  SplitSums *sums = &node->splitter->sums[worker];
  Split best = {NO_TEST, -1};
  if (ranks && may_stand_here(node, group.first))
    sweep_ranks(node, sums, group, ranks, &best);
  for (uint32_t test = group.first; !ranks && test < group.first + group.count; test++)
    if (may_stand_here(node, test))
      try_test(node, sums, test, &best);
  node->by_group[index] = best;
}

static int by_gain(const void *a, const void *b) {
  const Split *first = a, *second = b;
  return first->gain != second->gain ? COMPARE(second->gain, first->gain)
                                     : COMPARE(first->test, second->test);
}

static void add_up(NodeSplitting *node, SplitSums *whole) {
  node->whole = whole;
  empty_sums(node, whole);
  for (size_t i = 0; i < node->examples.count; i++)
    add_example(node, whole, node->examples.items[i]);
  if (node->examples.count > node->splitter->source->words)
    node->members = NEW(Word, node->splitter->source->words);
  for (size_t i = 0; node->members && i < node->examples.count; i++)
    bitset_add(node->members, node->examples.items[i]);
}

void find_splits(SplitFinder *splitter, NodeExamples examples, const SignedTests *path,
                 size_t wanted, Splits *best) {
  size_t groups = splitter->source->groups.count;
  VEC_RESERVE(splitter->ranks, groups);
  parallel_for(splitter->run, groups - splitter->ranks.count, rank_examples, splitter);
  splitter->ranks.count = groups;
  VEC_RESERVE(*best, groups);
  NodeSplitting node = {splitter, examples, path, .by_group = best->items};
  add_up(&node, &splitter->sums[splitter->run->options.threads]);
  size_t work = STEPS_PER_TERM * examples.count * groups * (1 + splitter->responses) +
                splitter->source->tests.count;
  splitter->work += (long)work;
  if (work >= PARALLEL_WORK)
    parallel_for(splitter->run, groups, split_by_group, &node);
  for (size_t group = 0; work < PARALLEL_WORK && group < groups; group++)
    split_by_group(&node, group, 0);
  free(node.members);
  best->count = 0;
  for (size_t group = 0; group < groups; group++)
    if (best->items[group].test != NO_TEST)
      best->items[best->count++] = best->items[group];
  VEC_SORT(*best, by_gain);
  best->count = MIN(best->count, wanted);
}
