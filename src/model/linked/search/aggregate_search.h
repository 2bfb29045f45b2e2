/* Finds the aggregates worth offering to a learner, without listing them all.
 *
 * It boosts small trees on a sample of the examples. Each node asks for the aggregate that best
 * explains the errors so far, so the aggregates grow where those are. The trees are then thrown
 * away: any shape of model can be learned from the aggregates that they used. */
#ifndef LAKATOS_MODEL_LINKED_SEARCH_AGGREGATE_SEARCH_H
#define LAKATOS_MODEL_LINKED_SEARCH_AGGREGATE_SEARCH_H

#include "model/dataset.h"
#include "model/linked/full_schema.h"

typedef struct {
  Aggregate aggregate; /* of the full schema, with no `column` yet */
  double bits;         /* to name it */
  double merit;        /* greater for those that a tree used */
} FoundAggregate;
typedef VEC(FoundAggregate) FoundAggregates;

/* The best first; some may repeat. Only the `training` rows' labels are looked at. */
FoundAggregates search_aggregates(const FullSchema *full, const Dataset *dataset,
                                  const Word *training);

#endif
