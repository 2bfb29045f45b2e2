#include "model/linked/search/split_gain.h"

#include "base/numbers.h"

/* It keeps a few examples with little curvature from promising a great gain. */
static const double RIDGE = 1;

double newton_step(LossTerms sum) { return sum.residual / (sum.weight + RIDGE); }

static double saving(LossTerms sum) { return sum.residual * newton_step(sum) / (2 * M_LN2); }

static LossTerms plus(LossTerms a, LossTerms b) {
  return (LossTerms){a.residual + b.residual, a.weight + b.weight};
}

static double split_saving(LossTerms low, LossTerms all) {
  return saving(low) + saving((LossTerms){all.residual - low.residual, all.weight - low.weight});
}

void choose_probes(SplitNode *node) {
  double total = 0, passed = 0;
  VEC_EACH (error, node->errors)
    total += fabs(error->residual);
  double floor = total > 0 ? total / (double)node->errors.count : 1;
  total += floor * (double)node->errors.count;
  size_t chosen = 0;
  for (uint32_t i = 0; i < node->errors.count; i++)
    for (passed += floor + fabs(node->errors.items[i].residual);
         chosen < MOST_BOUNDS && passed * MOST_BOUNDS > ((double)chosen + 0.5) * total; chosen++)
      node->probes[chosen] = i;
}

VECTOR_KERNEL void bin_values(const SplitNode *node, const double *values, uint8_t *bins) {
  double bounds[MOST_BOUNDS + 1];
  for (size_t i = 0; i <= MOST_BOUNDS; i++)
    bounds[i] = INFINITY;
  for (size_t p = 0, count = 0; p < MOST_BOUNDS; p++) {
    double value = values[node->probes[p]];
    uint32_t place = bounds_below(bounds, value);
    if (isnan(value) || bounds[place] == value)
      continue;
    memmove(bounds + place + 1, bounds + place, (count++ - place) * sizeof *bounds);
    bounds[place] = value;
  }
  for (size_t i = 0; i < node->examples.count; i++)
    bins[i] = (uint8_t)(isnan(values[i]) ? MISSING_BUCKET : 1 + bounds_below(bounds, values[i]));
}

/* `groups` has the sums for the missing values, and then for each rising value. The split's `bound`
 * is the last group on the low side. */
static ThresholdSplit split_groups(const LossTerms *groups, size_t count) {
  LossTerms all = {0}, low = {0};
  for (size_t i = 0; i < count; i++)
    all = plus(all, groups[i]);
  ThresholdSplit best = {.gain = saving(all)};
  size_t thresholds = 0;
  for (size_t i = 1; i < count; i++) {
    if (groups[i].weight == 0)
      continue;
    thresholds++;
    low = plus(low, groups[i]);
    for (int with_missing = 0; with_missing <= (groups->weight > 0); with_missing++) {
      double gain = split_saving(with_missing ? plus(low, *groups) : low, all);
      if (gain > best.gain)
        best = (ThresholdSplit){gain, (double)i, with_missing};
    }
  }
  best.gain -= saving(all) + log2((double)MIN(MAX(thresholds, 2), MOST_BOUNDS)) / 2;
  return best;
}

double binned_gain(const SplitNode *node, const uint8_t *bins, const uint32_t *places) {
  LossTerms groups[MOST_BUCKETS] = {0};
  for (size_t i = 0; i < node->examples.count; i++) {
    LossTerms *group = &groups[bins[places ? places[i] : i]];
    *group = plus(*group, node->errors.items[i]);
  }
  return split_groups(groups, MOST_BUCKETS).gain;
}

typedef struct {
  double value;
  uint32_t place;
} PlacedValue;

static int by_value(const void *a, const void *b) {
  const PlacedValue *first = a, *second = b;
  return first->value != second->value ? COMPARE(first->value, second->value)
                                       : COMPARE(first->place, second->place);
}

ThresholdSplit best_threshold_split(const SplitNode *node, const double *values) {
  size_t count = node->examples.count, known = 0, last = 0;
  PlacedValue *sorted = NEW(PlacedValue, count + 1);
  LossTerms *groups = NEW(LossTerms, count + 1);
  double *bounds = NEW(double, count + 1);
  for (uint32_t i = 0; i < count; i++)
    if (isnan(values[i]))
      *groups = plus(*groups, node->errors.items[i]);
    else
      sorted[known++] = (PlacedValue){values[i], i};
  qsort(sorted, known, sizeof *sorted, by_value);
  for (size_t i = 0; i < known; i++) {
    last += !i || sorted[i].value != sorted[i - 1].value;
    bounds[last] = sorted[i].value;
    groups[last] = plus(groups[last], node->errors.items[sorted[i].place]);
  }
  ThresholdSplit split = split_groups(groups, last + 1);
  split.bound = split.bound > 0 ? bounds[(size_t)split.bound] : -INFINITY;
  free(sorted);
  free(groups);
  free(bounds);
  return split;
}
