/* The pruning rules, each of which --no-pruning can switch off. None changes the optimum. */
#ifndef LAKATOS_SPACE_PRUNING_H
#define LAKATOS_SPACE_PRUNING_H

#include "base/run.h"

/* In the order of the option's choices. */
typedef enum {
  PRUNE_IRREFLEXIVE,
  PRUNE_ASYMMETRIC,
  PRUNE_ANTITRANSITIVE,
  PRUNE_ANTITRIANGULAR,
  PRUNE_FUNCTIONAL,
  PRUNE_EXCLUSIVE,
  PRUNE_SYMMETRIC,
  PRUNE_DUPLICATE,
  PRUNE_CONSTRAINTS,
  PRUNE_WITNESS,
  PRUNE_HEAD,
  PRUNE_SIBLINGS,
  PRUNE_PRICES,
  PRUNE_DOMINANCE,
  PRUNE_FIRING,
  PRUNE_RENAMING,
  PRUNE_UNFOLDING,
  PRUNE_VACUOUS,
  PRUNING_RULES
} Pruning;

static inline bool pruning_on(const Run *run, Pruning rule) {
  return !(run->options.no_pruning >> rule & 1);
}

#endif
