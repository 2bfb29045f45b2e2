/* What a threshold on a column of numbers would save of a model's loss, in bits. */
#ifndef LAKATOS_MODEL_LINKED_SEARCH_SPLIT_GAIN_H
#define LAKATOS_MODEL_LINKED_SEARCH_SPLIT_GAIN_H

#include "model/linked/search/buckets.h"

/* The loss's slope, negated, and its curvature. */
typedef struct {
  double residual, weight;
} LossTerms;

/* Some of the sampled examples, and the model's errors on them. */
typedef struct {
  Numbers examples; /* rising places in the sample */
  Numbers rows;     /* the same, in the examples' table */
  VEC(LossTerms) errors;
  /* Places in these lists, whose values become the bounds between bins. More lie where the errors
   * are large. */
  uint32_t probes[MOST_BOUNDS];
} SplitNode;

typedef struct {
  double gain;  /* less the bits that name the threshold */
  double bound; /* the greatest value on the low side */
  bool missing_is_low;
} ThresholdSplit;

/* Sets `probes`, once the lists are filled. */
void choose_probes(SplitNode *node);
/* `values` is NaN where it is missing, and has one for each of the node's examples. */
void bin_values(const SplitNode *node, const double *values, uint8_t *bins);
/* `places` gives each example's place in `bins`; NULL if they are in the node's order. */
double binned_gain(const SplitNode *node, const uint8_t *bins, const uint32_t *places);
ThresholdSplit best_threshold_split(const SplitNode *node, const double *values);
static inline bool is_low(ThresholdSplit split, double value) {
  return isnan(value) ? split.missing_is_low : value <= split.bound;
}
/* The Newton step for examples with these sums. */
double newton_step(LossTerms sum);

#endif
