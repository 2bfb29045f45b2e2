#include "search/without_negation.h"

typedef struct {
  void (*add_strategies)(Scheduler *scheduler);
  Scheduler scheduler; /* without a space until its first turn */
  Strategy *due;
} PositiveSearch;

static void review(Strategy *strategy, const Strategy *leader) {
  (void)leader;
  PositiveSearch *positive = strategy->state;
  if (positive->scheduler.space)
    positive->due = scheduler_review(&positive->scheduler);
  strategy->weight = !positive->scheduler.space || positive->due;
}

static long take_turn(Strategy *strategy) {
  PositiveSearch *positive = strategy->state;
  Scheduler *scheduler = &positive->scheduler;
  if (scheduler->space)
    return scheduler_give_turn(scheduler, positive->due);
  Narrowing narrowing = narrowing_of(scheduler->search->task);
  narrowing.negation = false;
  scheduler->space =
      space_build(scheduler->search->database, (SpaceRequest){.narrowing = narrowing});
  if (scheduler->space)
    positive->add_strategies(scheduler);
  return 0;
}

static void release(void *state) {
  PositiveSearch *positive = state;
  scheduler_free(&positive->scheduler);
  space_free((Space *)positive->scheduler.space);
  free(positive);
}

/* It starts as if it had done some work, so that an easy task never pays for its start. */
static void add_stage(Scheduler *scheduler, PositiveSearch positive, Subspaces subspaces,
                      Stage stage) {
  positive.scheduler.subspaces = subspaces;
  if (subspaces)
    scheduler_add(scheduler, (Strategy){"the searches without negation", subspaces, .assists = true,
                                        duplicate(&positive, 1, sizeof positive), review, take_turn,
                                        .release = release, stage,
                                        .work = scheduler->search->run->tuning.narrow_delay});
}

void without_negation_add(Scheduler *scheduler, void (*add_strategies)(Scheduler *scheduler)) {
  if (!scheduler->space->narrowing.negation)
    return;
  PositiveSearch positive = {add_strategies, .scheduler = scheduler_new(scheduler->search, NULL)};
  positive.scheduler.label = ", without negation";
  Subspaces inventing = scheduler->subspaces & (SUBSPACES_INVENTION | SUBSPACE_BIG_INVENTION);
  add_stage(scheduler, positive, scheduler->subspaces & ~inventing, STAGE_WITHOUT_NEGATION);
  add_stage(scheduler, positive, inventing, STAGE_INVENTION_WITHOUT_NEGATION);
}
