/* The best split of some examples by any aggregate. A pool of simple aggregates, binned once, says
 * where to look; the best of those are then changed a step at a time for as long as that pays. */
#ifndef LAKATOS_MODEL_LINKED_SEARCH_PROPOSAL_POOL_H
#define LAKATOS_MODEL_LINKED_SEARCH_PROPOSAL_POOL_H

#include "model/linked/search/variants.h"

typedef struct {
  PathAggregate proposal;
  double bits;
  uint8_t *bins; /* for each example of the sample */
  size_t place;  /* in the order in which they were made */
} PooledProposal;
typedef VEC(PooledProposal) PooledProposals;

typedef struct {
  const FullSchema *full;
  const JoinPaths *paths;
  const SplitNode *everyone; /* the whole sample */
  PooledProposals pooled;
  void *seen;    /* the hashes of their bins */
  Arena *arenas; /* by thread */
  double steps;
} ProposalPool;

typedef struct {
  PathAggregate proposal;
  ThresholdSplit split;
  double merit; /* the split's gain, less the proposal's bits */
} JudgedProposal;
typedef VEC(JudgedProposal) JudgedProposals;

void pool_open(ProposalPool *pool, const FullSchema *full, const JoinPaths *paths,
               const SplitNode *everyone);
/* The proposals' filters stay, in the arenas. */
void pool_close(ProposalPool *pool);
/* What became of the `width` most promising, the best first. The caller frees the list. */
JudgedProposals pool_search(ProposalPool *pool, const SplitNode *node, size_t width);
/* The `count` in the pool with the most merit, as they are, with no split. */
JudgedProposals pool_best(ProposalPool *pool, const SplitNode *node, size_t count);

#endif
