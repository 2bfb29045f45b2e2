/* A background predicate that takes seconds to answer for all the examples would use up the time
 * limit before any rule is found. The search first goes without those. */
#include "eval/database.h"

#include "eval/predicate_times.h"
#include "runtime/sharing.h"

/* A call may also be slow in few inferences, as one that waits. */
static double inferences_per_call(const Predicate *predicate) {
  enum { INFERENCE_NANOSECONDS = 400 };
  const PredicateCost *cost = &predicate->cost;
  if (!predicate_is_slow(predicate))
    return predicate->steps_per_call;
  return MAX(predicate->steps_per_call,
             (double)cost->nanoseconds / (double)cost->calls / INFERENCE_NANOSECONDS);
}

bool predicate_is_costly(Database *database, Predicate *predicate) {
  const Task *task = database->task;
  const Tuning *tuning = &task->run->tuning;
  if (predicate->signature.in_head || predicate->signature.facts ||
      inferences_per_call(predicate) <= (double)tuning->cheap_inferences)
    return false;
  double examples = 0;
  VEC_EACH (target, task->targets)
    examples += (double)(target->positives.count + target->negatives.count);
  return inferences_per_call(predicate) * examples >
         (double)tuning->inferences_per_second * run_seconds_left(task->run);
}

static bool is_untried(const Predicate *predicate) {
  const Signature *signature = &predicate->signature;
  return !signature->facts && !signature->numerical && !predicate->modes[0].inferences;
}

/* The time left only falls, so a literal that was not tried is among those left out. But another
 * process may have decided otherwise, and the trials are then made after all. */
bool database_defer_costly(Database *database) {
  const Task *task = database->task;
  VEC(bool) costly = {0};
  VEC_EACH (each, database->predicates)
    VEC_PUSH(costly, predicate_is_costly(database, *each) ||
                         passes_such(database, *each, predicate_is_costly));
  share_decision(task->run, costly.items, costly.count * sizeof *costly.items);
  VEC_EACH (each, database->predicates)
    if (!costly.items[(*each)->id] && is_untried(*each))
      database_profile_modes(database, false);
  Text *names = &database->deferred;
  VEC_EACH (each, database->predicates) {
    Predicate *predicate = *each;
    Signature *signature = &predicate->signature;
    if (!costly.items[predicate->id])
      continue;
    FactTable none = {.name = signature->name, .arity = signature->arity};
    signature->facts = arena_copy(&database->arena, &none, 1, sizeof none);
    free(predicate->modes);
    predicate->relation = &STORED_FACTS;
    predicate->restricted = false;
    indexed_facts_start(&predicate->stored, signature->facts);
    text_add(names, names->count ? ", " : "");
    write_signature(names, task->terms, signature);
  }
  VEC_FREE(costly);
  return names->count;
}
