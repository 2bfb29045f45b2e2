/* Any threshold can be tightened to the least value that it admits on a binding for a positive
 * example: that loses no positive and gains no negative. A longer body has only some of the part's
 * bindings, so these values serve every extension too. */
#include "search/noisy/cut_points.h"

#include "eval/threshold.h"

/* The value of the threshold's variable on one binding. */
typedef struct {
  ThresholdLevel level; /* the highest that admits it */
  bool positive;
  bool last; /* no other binding of its example has a higher level */
} Observation;

typedef struct {
  ThresholdLevel excluded, admitted; /* the levels on either side */
  double merit; /* the share of the negatives that it rules out, less that of the positives */
} Gap;
typedef VEC(Gap) Gaps;

typedef struct {
  PartBindings *bindings;
  const Literal *literal;
  VEC(Observation) seen;
  bool guards, positive, complete;
} ValueCollector;

static bool observe(void *data, const Term *values) {
  ValueCollector *collector = data;
  Term value = values[collector->literal->args[0]];
  ThresholdLevel level =
      level_admitting(collector->bindings->solver->database, collector->literal, value);
  collector->complete &= !term_is_open(value);
  if (level_is_finite(level))
    VEC_PUSH(collector->seen, (Observation){level, collector->positive, false});
  return false;
}

static void observe_example(ValueCollector *collector, size_t example, bool exhaustive) {
  const Terms *terms = collector->bindings->solver->database->terms;
  size_t first = collector->seen.count, last = first;
  collector->positive = example < collector->bindings->sample->positives;
  if (!part_bindings_visit(collector->bindings, example, exhaustive, observe, collector))
    collector->complete = false;
  for (size_t i = first; i < collector->seen.count; i++)
    if (levels_compare(terms, collector->seen.items[i].level, collector->seen.items[last].level) >
        0)
      last = i;
  if (last < collector->seen.count)
    collector->seen.items[last].last = true;
}

/* Among equals the positives come first, so that a negative is seen to lie before the next gap. */
static int by_level(const void *first, const void *second, void *terms) {
  const Observation *a = first, *b = second;
  int order = levels_compare(terms, a->level, b->level);
  return order ? order : b->positive - a->positive;
}

/* PRUNE_BOUNDARIES: if no negative's value lies between a positive's and the one before it, the
 * looser of the two thresholds admits the same bindings of negatives, and more of positives. */
static Gaps gaps_below_positives(ValueCollector *collector) {
  const Sample *sample = collector->bindings->sample;
  CoverCounts all = sample_tally(sample, collector->bindings->scope, sample->all);
  bool boundaries_only = pruning_on(sample->run, PRUNE_BOUNDARIES) && !collector->guards,
       at_boundary = true;
  Terms *terms = sample->space->task->terms;
  Gap gap = {.admitted = BELOW_ALL_LEVELS};
  Gaps gaps = {0};
  if (collector->seen.count)
    qsort_r(collector->seen.items, collector->seen.count, sizeof(Observation), by_level, terms);
  VEC_EACH (seen, collector->seen) {
    gap = (Gap){gap.admitted, seen->level, gap.merit};
    if (seen->positive && levels_compare(terms, gap.admitted, gap.excluded) &&
        !pruned_if(sample->run, PRUNE_BOUNDARIES, boundaries_only && !at_boundary))
      VEC_PUSH(gaps, gap);
    at_boundary = !seen->positive;
    if (seen->last)
      gap.merit += seen->positive ? -1.0 / all.tp : 1.0 / all.fp;
  }
  return gaps;
}

/* Divides the gaps evenly into at most `most` stretches, and takes the best of each. */
static bool find_cuts(PartBindings *bindings, const Move *loose, size_t most, bool guards,
                      Moves *cuts) {
  enum { STEPS_PER_VALUE = 24 };
  const Database *database = bindings->solver->database;
  ValueCollector collector = {bindings, &loose->literal, .guards = guards, .complete = true};
  BITSET_EACH (example, bindings->scope, bindings->sample->words)
    observe_example(&collector, example, most == SIZE_MAX);
  *bindings->steps += STEPS_PER_VALUE * (long)collector.seen.count;
  Gaps gaps = gaps_below_positives(&collector);
  cuts->count = 0;
  for (size_t count = MIN(most, gaps.count), next = 0; cuts->count < count;) {
    const Gap *best = &gaps.items[next];
    for (; next < (cuts->count + 1) * gaps.count / count; next++)
      best = gaps.items[next].merit > best->merit ? &gaps.items[next] : best;
    Move cut = *loose;
    cut.defeats = 1;
    threshold_set_level(
        database, &cut.literal,
        guards ? best->admitted
               : level_between(database, &cut.literal, best->excluded, best->admitted));
    VEC_PUSH(*cuts, cut);
  }
  VEC_FREE(gaps);
  VEC_FREE(collector.seen);
  return collector.complete;
}

bool all_cut_points(PartBindings *bindings, const Move *loose, bool guards, Moves *cuts) {
  return find_cuts(bindings, loose, SIZE_MAX, guards, cuts);
}

void best_cut_points(PartBindings *bindings, const Move *loose, Moves *cuts) {
  find_cuts(bindings, loose, (size_t)bindings->sample->run->tuning.cut_points, false, cuts);
}
