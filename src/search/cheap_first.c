#include "search/cheap_first.h"

/* A predicate is slow if its calls take one part in so many of all the work, and each takes more
 * nanoseconds than a short call of SWI-Prolog. */
enum { WORK_PER_SLOW_WORK = 8, SLOW_CALL_WORK = 20000, INFERENCE_WORK = 70 };

/* What one literal of it would take on every example, by the trials of its modes. A turn cannot
 * pause within that, so the search must not wait to see it. */
static long expected_work(const Task *task, const Predicate *predicate) {
  size_t examples = 0;
  VEC_EACH (target, task->targets)
    examples += target->positives.count + target->negatives.count;
  long call = predicate->signature.facts ? 0 : INFERENCE_WORK * (long)predicate->steps_per_call;
  return call > SLOW_CALL_WORK ? call * (long)examples : 0;
}

static bool has_proved_slow(const Scheduler *whole, const PredicateCost *cost) {
  return whole->work > whole->search->run->tuning.slow_predicate_delay &&
         WORK_PER_SLOW_WORK * cost->work > whole->search->earlier_work + whole->work &&
         cost->work > SLOW_CALL_WORK * cost->remembered;
}

static size_t mark_slow_predicates(const Scheduler *whole) {
  const Search *search = whole->search;
  size_t count = 0;
  for (size_t id = 0; id < search->task->signatures.count; id++) {
    Predicate *predicate = search->database->predicates.items[id];
    predicate->is_slow |=
        !predicate->signature.in_head &&
        (has_proved_slow(whole, &predicate->cost) ||
         expected_work(search->task, predicate) > search->run->tuning.slow_predicate_delay);
    count += predicate->is_slow;
  }
  return count;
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

/* Expensive predicates of both kinds may meet, so each use of the wide ones is also tried without
 * the slow ones. The narrower a search is, the sooner it starts. */
void cheap_first_add(Scheduler *scheduler, AddStrategies add_strategies) {
  static const struct {
    const char *label;
    int wide;
    bool without_slow;
  } PARTS[] = {{", without slow or wide predicates", WIDE_NEVER, true},
               {", without wide predicates", WIDE_NEVER, false},
               {", without slow predicates, with one wide literal", WIDE_ONCE, true},
               {", with one wide literal", WIDE_ONCE, false},
               {", without slow predicates", WIDE_FREELY, true}};
  const Task *task = scheduler->search->task;
  const Tuning *tuning = &task->run->tuning;
  long moves = mark_wide_predicates(scheduler->space);
  long head_start = mark_slow_predicates(scheduler) ? tuning->slow_predicate_delay : 0;
  long start = moves ? (tuning->narrow_delay - tuning->head_start_per_move * moves) / 2 : 0;
  for (size_t i = 0; i < COUNT_OF(PARTS); i++) {
    bool without_slow = PARTS[i].without_slow;
    if (!moves != (PARTS[i].wide == WIDE_FREELY) || (without_slow && !task->prolog))
      continue;
    long lead = PARTS[i].wide == WIDE_NEVER  ? tuning->narrow_delay / 2
                : PARTS[i].wide == WIDE_ONCE ? -tuning->narrow_delay / 2
                                             : 0;
    NarrowerRequest request = {"the searches without expensive predicates",
                               PARTS[i].label,
                               scheduler->space->narrowing,
                               scheduler->subspaces &
                                   (SUBSPACE_FLAT | SUBSPACES_CALLS | SUBSPACES_ARGUMENTS),
                               STAGE_CHEAP_PREDICATES,
                               .work = start - lead - without_slow * head_start,
                               without_slow ? mark_slow_predicates : NULL};
    request.narrowing.wide = PARTS[i].wide;
    request.narrowing.without_slow = without_slow;
    narrower_search_add(scheduler, request, add_strategies);
  }
}
