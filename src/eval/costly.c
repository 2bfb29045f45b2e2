/* A background predicate that takes seconds to answer for all the examples would use up the time
 * limit before any rule is found. The search first goes without those. */
#include "eval/database.h"

#include "eval/predicate_times.h"
#include "logic/write.h"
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

bool database_defer_costly(Database *database) {
  const Task *task = database->task;
  double examples = 0;
  VEC_EACH (target, task->targets)
    examples += (double)(target->positives.count + target->negatives.count);
  const Tuning *tuning = &task->run->tuning;
  double allowed =
      MAX((double)tuning->cheap_inferences,
          (double)tuning->inferences_per_second * run_seconds_left(task->run) / examples);
  VEC(bool) costly = {0};
  VEC_EACH (each, database->predicates)
    VEC_PUSH(costly, !(*each)->signature.in_head && !(*each)->signature.facts &&
                         inferences_per_call(*each) > allowed);
  share_decision(task->run, costly.items, costly.count * sizeof *costly.items);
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
    write_indicator(names, task->terms, signature->name, signature->arity);
  }
  VEC_FREE(costly);
  return names->count;
}
