#include "eval/predicate_times.h"

#include "base/numbers.h"

/* A call that takes this many nanoseconds is slow, however few its inferences. */
enum { SLOW_CALL = 2000000, LEAST_SLOW_CALLS = 3 };
/* These count twice and three times, since further ones would waste much of the time limit. */
enum { VERY_SLOW_CALL = 100000000, SLOWEST_CALL = 500000000 };

void charge_call(Predicate *predicate, CallEnd end, long nanoseconds) {
  PredicateCost *cost = &predicate->base->cost;
  atomic_fetch_add_explicit(&cost->calls, 1, memory_order_relaxed);
  atomic_fetch_add_explicit(&cost->nanoseconds, nanoseconds, memory_order_relaxed);
  if (nanoseconds > SLOW_CALL && end == CALL_FINISHED)
    cost->slow_calls += 1 + (nanoseconds > VERY_SLOW_CALL) + (nanoseconds > SLOWEST_CALL);
}

bool predicate_is_slow(const Predicate *predicate) {
  const PredicateCost *cost = &predicate->cost;
  return cost->slow_calls >= LEAST_SLOW_CALLS && 2 * cost->slow_calls >= cost->calls;
}

void charge_lookups(Predicate *predicate, long work) { predicate->base->cost.nanoseconds += work; }

bool passes_such(Database *database, const Predicate *predicate,
                 bool (*is_such)(Database *database, Predicate *passed)) {
  const Task *task = database->task;
  Term goal = predicate->signature.declared_as ? predicate->signature.unfolded : NO_TERM;
  for (size_t i = 0; goal && i < term_arity(task->terms, goal); i++) {
    Term closure = term_args(task->terms, goal)[i];
    if (term_kind(task->terms, closure) == TERM_VARIABLE)
      continue;
    for (size_t arity = 1; arity <= MAX_ARITY; arity++) {
      const Signature *passed = task_signature(task, term_name(task->terms, closure), arity);
      if (passed && is_such(database, database->predicates.items[passed - task->signatures.items]))
        return true;
    }
  }
  return false;
}

/* Each step has its share of the rows that the plan is expected to try. */
void charge_plan(const Plan *plan, long work) {
  double rows[MAX_BODY + 1], reaching = 1, total = 0;
  for (size_t i = 0; i < plan->length; i++) {
    const Step *step = &plan->steps[i];
    double fanout = predicate_fanout(step->predicate, literal_mode(&step->literal, step->reads));
    total += rows[i] = reaching * (1 + fanout);
    reaching *= fanout;
  }
  for (size_t i = 0; i < plan->length; i++)
    charge_lookups(plan->steps[i].predicate, (long)((double)work * rows[i] / total));
}

static int slowest_first(const void *first, const void *second) {
  const Predicate *a = *(Predicate *const *)first, *b = *(Predicate *const *)second;
  long difference = b->cost.nanoseconds - a->cost.nanoseconds;
  return difference ? COMPARE(difference, 0) : COMPARE(a->id, b->id);
}

static void note_time(const Task *task, const Predicate *predicate, bool in_list) {
  char *name = signature_text(task, &predicate->signature);
  double seconds = 1e-9 * (double)predicate->cost.nanoseconds;
  long calls = predicate->cost.calls;
  if (!in_list)
    run_note(task->run,
             "the predicate that took most time is %s, with %.2g s; --stats lists them all", name,
             seconds);
  else if (calls)
    run_note(task->run, "%12.1f ms in %s, for %ld calls", 1e3 * seconds, name, calls);
  else
    run_note(task->run, "%12.1f ms in %s", 1e3 * seconds, name);
  free(name);
}

void note_predicate_times(const Database *database, bool timed_out) {
  const Task *task = database->task;
  bool lists = task->run->options.stats;
  VEC(Predicate *) sorted = {0};
  for (size_t i = 0; (lists || timed_out) && i < task->signatures.count; i++)
    if (task->signatures.items[i].in_body && !task->signatures.items[i].in_head)
      VEC_PUSH(sorted, database->predicates.items[i]);
  VEC_SORT(sorted, slowest_first);
  if (timed_out && sorted.count && sorted.items[0]->cost.nanoseconds)
    note_time(task, sorted.items[0], false);
  for (size_t i = 0; lists && i < sorted.count; i++)
    note_time(task, sorted.items[i], true);
  VEC_FREE(sorted);
}
