/* Chains of annealing, side by side: on the run's threads, and on the ranks of an MPI job. */
#ifndef LAKATOS_MODEL_RULES_CHAINS_H
#define LAKATOS_MODEL_RULES_CHAINS_H

#include "model/rules/circuit.h"

typedef struct {
  void *owner;
  const OutputGoal *goals;
  uint64_t work, seed;
  Graph best; /* at first, where it starts */
  double cost;
} AnnealingChain;

/* Never within parallel_for(). */
void run_chains(Run *run, const Problem *problem, AnnealingChain *chains, size_t count);

#endif
