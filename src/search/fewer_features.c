#include "search/fewer_features.h"

static NarrowerRequest request_for(const Scheduler *scheduler, Subspaces subspaces) {
  return (NarrowerRequest){.narrowing = scheduler->space->narrowing,
                           scheduler->subspaces & subspaces,
                           subspaces & SUBSPACES_INVENTION ? STAGE_INVENTION : STAGE_USUAL,
                           scheduler->search->run->tuning.first_answer,
                           .matches_stage = true};
}

static void add_first_order(Scheduler *scheduler, Subspaces subspaces,
                            AddStrategies add_strategies) {
  NarrowerRequest request = request_for(scheduler, subspaces);
  request.name = "the searches without higher order";
  request.label = ", without higher order";
  request.narrowing.first_order = true;
  narrower_search_add(scheduler, request, add_strategies);
}

static void add_without_recursion(Scheduler *scheduler, AddStrategies add_strategies) {
  NarrowerRequest request = request_for(scheduler, SUBSPACES_ARGUMENTS);
  request.name = "the searches without recursion";
  request.label = ", without recursion";
  request.narrowing.no_recursion = true;
  narrower_search_add(scheduler, request, add_strategies);
}

void fewer_features_add(Scheduler *scheduler, AddStrategies add_strategies) {
  const Task *task = scheduler->search->task;
  const Narrowing *narrowing = &scheduler->space->narrowing;
  if (!task->forms.count || narrowing->first_order || narrowing->no_recursion)
    return;
  add_first_order(scheduler, SUBSPACE_FLAT | SUBSPACES_CALLS, add_strategies);
  add_first_order(scheduler, SUBSPACES_INVENTION, add_strategies);
  if (task->limits.recursion)
    add_without_recursion(scheduler, add_strategies);
}
