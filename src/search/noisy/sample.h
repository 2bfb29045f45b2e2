/* The training sample: the examples of every target as the bits of one set. The positives come
 * first, and the negatives start at the next whole word. An example that is listed twice has two
 * bits. */
#ifndef LAKATOS_SEARCH_NOISY_SAMPLE_H
#define LAKATOS_SEARCH_NOISY_SAMPLE_H

#include "search/noisy/inverted_index.h"
#include "search/search.h"

enum { BIGGEST_JOIN = 10000 };

/* The examples of a target, grouped by the values of some head variables. A body over only those
 * variables treats a group alike, so it is run on the group's first example, its key. The arrays
 * are by bit. */
typedef struct {
  Word *keys, *shared;     /* the second are keys of groups with more than one example */
  Word *with_negatives;    /* the keys of groups that have one */
  uint32_t *key_of, *next; /* `next` is 0 after a group's last */
  Word **members;          /* of a key's group, where that is so large that a set is quicker */
} Grouping;

/* A head that rules may have: a target, or one with some arguments constant. */
typedef struct {
  size_t start, target, arity;
  Word *examples;           /* that match it */
  VarSet fixed;             /* its constant arguments */
  VarSet required, outputs; /* the variables that a body must mention, and must bind to read */
  unsigned max_body, max_variables, constants;
} HeadPattern;

typedef struct {
  Word *examples;
  _Atomic(Grouping *) *groupings; /* by set of head variables; made on first use */
} TargetSample;

typedef struct {
  Run *run;
  Search *search;
  const Space *space;
  Space whole_rules; /* judges the joins of its parts */
  unsigned longest_join;
  Cost cost;
  bool keeps_every_part; /* also those that cover only negatives, which a score or a tree can use */
  InvertedIndex *inverted;
  VEC(TargetSample) targets;
  VEC(HeadPattern) heads;
  size_t positives, negatives;
  size_t split, words; /* the negatives start at word `split` */
  const Term **args;   /* by bit */
  Word *all, *none;
  Confusion given;      /* the score of the background alone; what it proves has no bit */
  Arena arena;          /* for the sets and the groupings */
  pthread_mutex_t lock; /* for adding a grouping */
} Sample;

typedef struct {
  uint32_t tp, fp;
} CoverCounts;

Sample *sample_new(Search *search, const Space *space);
void sample_free(Sample *sample);
const Grouping *sample_grouping(Sample *sample, size_t head, VarSet variables);

/* Adds to the set the groups of the keys in one of its words, and returns the steps taken. */
long grouping_spread(const Sample *sample, const Grouping *grouping, Word *set, size_t word);

static inline Word *sample_set(const Sample *sample) { return NEW(Word, sample->words + 1); }

/* Inlined so that a VECTOR_KERNEL caller counts with the processor's own instruction. */
static inline __attribute__((always_inline)) uint32_t count_common(const Word *a, const Word *b,
                                                                   size_t from, size_t to) {
  uint32_t count = 0;
  for (size_t w = from; w < to; w++)
    count += (uint32_t)__builtin_popcountll(a[w] & b[w]);
  return count;
}

/* The examples in both sets. */
CoverCounts sample_tally(const Sample *sample, const Word *a, const Word *b);

/* What a rule of `size` body literals saves, if these examples are new. */
static inline Price sample_gain(const Sample *sample, unsigned size, CoverCounts tally) {
  const Cost *cost = &sample->cost;
  return cost->fn * tally.tp - cost->fp * tally.fp - cost->literal * (size + 1);
}

/* Prices here leave out the background's false positives, which every program has. */
static inline Price sample_given_price(const Sample *sample) {
  return cost_price(&sample->cost, 0, 0, (long)sample->given.fp);
}

#endif
