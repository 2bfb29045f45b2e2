#include "search/flat/fewer_variables.h"

#include "search/flat/flat.h"
#include "search/narrower_search.h"

void fewer_variables_add(Scheduler *scheduler) {
  const Search *search = scheduler->search;
  const Task *task = search->task;
  NarrowerRequest request = {"the searches with fewer variables",
                             ", with fewer variables",
                             scheduler->space->narrowing,
                             SUBSPACE_FLAT,
                             STAGE_USUAL,
                             .work = search->run->tuning.fewer_variables_delay +
                                     narrower_start_work(task),
                             .adds_variables = true};
  request.narrowing.max_vars = task_head_arity(task) + 1;
  if (search->cost.kind == COST_FIT &&
      request.narrowing.max_vars < scheduler->space->narrowing.max_vars)
    narrower_search_add(scheduler, request, flat_add);
}
