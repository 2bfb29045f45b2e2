#include "search/without_negation.h"

/* It starts as if it had done some work, so that an easy task never pays for its start. */
void without_negation_add(Scheduler *scheduler, AddStrategies add_strategies) {
  if (!scheduler->space->narrowing.negation)
    return;
  Subspaces inventing = scheduler->subspaces & (SUBSPACES_INVENTION | SUBSPACE_BIG_INVENTION);
  NarrowerRequest request = {
      "the searches without negation", ", without negation",
      scheduler->space->narrowing,     scheduler->subspaces & ~inventing,
      STAGE_WITHOUT_NEGATION,          .work = scheduler->search->run->tuning.narrow_delay};
  request.narrowing.negation = false;
  narrower_search_add(scheduler, request, add_strategies);
  request.subspaces = inventing;
  request.stage = STAGE_INVENTION_WITHOUT_NEGATION;
  narrower_search_add(scheduler, request, add_strategies);
}
