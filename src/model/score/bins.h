/* Tests arranged for histograms. Nested tests cut the examples into bins, so one pass over some
 * examples gives the sums for both sides of every test. */
#ifndef LAKATOS_MODEL_SCORE_BINS_H
#define LAKATOS_MODEL_SCORE_BINS_H

#include "model/tests.h"

/* Tests that hold for ever fewer examples, or one test alone. They make one more bin than they
 * are, and an example is in the bin `first` plus the number of them that it passes. */
typedef struct {
  uint32_t first, cuts;
  uint32_t fullest; /* this bin is not listed for its examples; its sums are what is left over */
} BinAxis;

/* All zeroes has no tests. */
typedef struct {
  VEC(BinAxis) axes;
  Numbers tests;       /* by bin: the test that the later bins of its axis pass */
  Numbers *of_example; /* its bins */
  size_t examples, groups_seen;
  size_t listed; /* in all of `of_example` */
} TestBins;

/* Takes in the source's new tests. Of too many thresholds for `outputs`, it takes evenly spaced
 * ones. */
void bins_update(TestBins *bins, const TestSource *source, const Word *examples, size_t outputs);
void bins_free(TestBins *bins);

#endif
