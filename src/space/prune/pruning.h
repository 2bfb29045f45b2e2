/* Switching pruning rules off, and counting what each removes. */
#ifndef LAKATOS_SPACE_PRUNE_PRUNING_H
#define LAKATOS_SPACE_PRUNE_PRUNING_H

#include "runtime/run.h"

static inline bool pruning_on(const Run *run, Pruning rule) {
  return !(run->options.no_pruning >> rule & 1);
}

/* Counts only under --stats, as threads would contend for the counters in the hottest loops. */
static inline void count_pruned(Run *run, Pruning rule, size_t removed) {
  if (run->options.stats)
    RUN_COUNT(run, pruned[rule], removed);
}

/* Passes on a rule's decision about one candidate, and counts it. */
static inline bool pruned_if(Run *run, Pruning rule, bool removes) {
  if (removes)
    count_pruned(run, rule, 1);
  return removes;
}

#endif
