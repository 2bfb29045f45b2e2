/* Finding the tests that divide a node's examples best, by Gini impurity or squared error. */
#ifndef LAKATOS_MODEL_TREE_SPLITS_H
#define LAKATOS_MODEL_TREE_SPLITS_H

#include "model/tree/tree.h"

typedef struct {
  uint32_t *items;
  size_t count;
} NodeExamples;

/* What one example adds to one response's sums. A number is counted from its mean, in standard
 * deviations, so that every response has the same say. */
typedef struct {
  uint32_t estimate; /* its place among a node's: that of its class, or of the number */
  float weight, amount;
} ResponseTerm;

typedef struct {
  uint32_t test;
  double gain;
} Split;
typedef VEC(Split) Splits;

typedef struct {
  Run *run;
  const TestSource *source;
  size_t responses, width;
  ResponseTerm *terms;    /* by example, then by response */
  VEC(uint16_t *) ranks;  /* by group: how many of its ordered tests each example passes */
  struct SplitSums *sums; /* one for each thread, and then the node's own */
  long work;              /* in steps of about a nanosecond */
} SplitFinder;

void splitter_init(SplitFinder *splitter, Run *run, const TestSource *source, ResponseTerm *terms,
                   size_t responses, size_t width);
void splitter_free(SplitFinder *splitter);
/* Sets `best` to at most `wanted` splits, the best first and each from another group. `path` leads
 * to the node. */
void find_splits(SplitFinder *splitter, NodeExamples examples, const SignedTests *path,
                 size_t wanted, Splits *best);

#endif
