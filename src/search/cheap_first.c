#include "search/cheap_first.h"

/* A predicate is slow if its calls take one part in so many of all the work, and each takes more
 * nanoseconds than a short call of SWI-Prolog. */
enum { WORK_PER_SLOW_WORK = 8, SLOW_CALL_WORK = 20000 };

static bool mark_slow_predicates(const Scheduler *whole) {
  const Search *search = whole->search;
  bool marked = false;
  for (size_t id = 0; whole->work > search->run->tuning.slow_predicate_delay &&
                      id < search->task->signatures.count;
       id++) {
    Predicate *predicate = search->database->predicates.items[id];
    const PredicateCost *cost = &predicate->cost;
    if (!predicate->is_slow && !predicate->signature.in_head &&
        WORK_PER_SLOW_WORK * cost->work > search->earlier_work + whole->work &&
        cost->work > SLOW_CALL_WORK * cost->remembered)
      marked = predicate->is_slow = true;
  }
  return marked;
}

/* Returns how many moves the wide predicates have in all. */
static long mark_wide_predicates(const Space *space) {
  long total = 0;
  for (size_t id = 0; id < space->task->signatures.count; id++) {
    Predicate *predicate = space->database->predicates.items[id];
    long moves = (long)space->roles.items[id].moves;
    predicate->is_wide =
        predicate->signature.arity >= WIDE_ARITY && moves >= space->task->run->tuning.wide_moves;
    total += predicate->is_wide ? moves : 0;
  }
  return total;
}

void cheap_first_add(Scheduler *scheduler, AddStrategies add_strategies) {
  const Tuning *tuning = &scheduler->search->run->tuning;
  NarrowerRequest request = {"the searches without slow predicates",
                             ", without slow predicates",
                             scheduler->space->narrowing,
                             scheduler->subspaces & (SUBSPACE_FLAT | SUBSPACES_CALLS),
                             STAGE_CHEAP_PREDICATES,
                             .narrows_further = mark_slow_predicates};
  request.narrowing.without_slow = true;
  if (scheduler->search->task->prolog)
    narrower_search_add(scheduler, request, add_strategies);
  long moves = mark_wide_predicates(scheduler->space);
  if (!moves)
    return;
  request.narrows_further = NULL;
  request.work = (tuning->narrow_delay - tuning->head_start_per_move * moves) / 2;
  request.name = "the searches without wide predicates";
  request.label = ", without wide predicates";
  request.narrowing.wide = WIDE_NEVER;
  narrower_search_add(scheduler, request, add_strategies);
  request.name = "the searches with one wide literal";
  request.label = ", with one wide literal";
  request.narrowing.wide = WIDE_ONCE;
  narrower_search_add(scheduler, request, add_strategies);
}
