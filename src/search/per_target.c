#include "search/per_target.h"

#include "search/flat/flat.h"
#include "search/proof_estimate.h"
#include "search/recursive/recursive.h"

typedef struct {
  Search search;
  Task task; /* the whole's, without the other targets' examples */
  Scheduler scheduler;
  Strategy *due;
} TargetSearch;

typedef struct {
  Search *whole;
  bool too_big; /* the targets' programs together break a bound on size */
  size_t count;
  TargetSearch items[];
} PerTarget;

static void offer_together(PerTarget *all) {
  Solution sum = {0};
  VEC_EACH (own, *all)
    solution_add(&sum, &own->search.best);
  all->too_big = !search_offer(all->whole, sum);
}

/* Costs add up over targets, so their bounds do. */
static void review(Strategy *strategy, const Strategy *leader) {
  (void)leader;
  PerTarget *all = strategy->state;
  strategy->bound = 0;
  strategy->weight = 0;
  VEC_EACH (own, *all) {
    strategy->bound += own->scheduler.bound;
    if (own->due)
      strategy->weight = (double)all->whole->run->tuning.fitting_weight;
  }
  strategy->leads = !all->too_big;
}

static long take_turn(Strategy *strategy) {
  PerTarget *all = strategy->state;
  TargetSearch *next = all->items;
  VEC_EACH (own, *all)
    if (own->due && (!next->due || own->scheduler.work < next->scheduler.work))
      next = own;
  Price before = next->search.price;
  long steps = scheduler_give_turn(&next->scheduler, next->due);
  next->due = scheduler_review(&next->scheduler);
  if (next->search.price < before)
    offer_together(all);
  return steps;
}

static double work_left(const Strategy *strategy) {
  double left = 0;
  VEC_EACH (own, *(const PerTarget *)strategy->state)
    left += estimate_work_left(&own->scheduler);
  return left;
}

static void state_limits(Strategy *strategy) {
  VEC_EACH (own, *(PerTarget *)strategy->state)
    scheduler_state_limits(&own->scheduler);
}

static void release(void *state) {
  VEC_EACH (own, *(PerTarget *)state) {
    scheduler_free(&own->scheduler);
    program_free(&own->search.best.program);
    free(own->task.targets.items);
  }
  free(state);
}

static void start_target(TargetSearch *own, Search *whole, size_t index, const Space *space) {
  const Task *task = whole->task;
  *own = (TargetSearch){
      {whole->run, &own->task, whole->database, whole->cost, .price = NO_PRICE, .whole = whole},
      .task = *task};
  own->task.targets.items = NEW(Target, task->targets.count);
  for (size_t i = 0; i < task->targets.count; i++)
    own->task.targets.items[i].signature = task->targets.items[i].signature;
  own->task.targets.items[index] = task->targets.items[index];
  own->scheduler = scheduler_new(&own->search, space);
  flat_add(&own->scheduler);
  recursive_add(&own->scheduler);
  own->due = scheduler_review(&own->scheduler);
}

bool per_target_add(Scheduler *scheduler) {
  Search *whole = scheduler->search;
  if (whole->cost.kind != COST_FIT || scheduler->subspaces == SUBSPACE_FLAT ||
      !targets_are_independent(whole->task) || constraints_relate_rules(whole->task->constraints))
    return false;
  size_t count = whole->task->targets.count;
  PerTarget *all = allocate_zeroed(1, sizeof *all + count * sizeof(TargetSearch));
  *all = (PerTarget){whole, .count = count};
  for (size_t i = 0; i < count; i++)
    start_target(&all->items[i], whole, i, scheduler->space);
  offer_together(all);
  /* Each target's scheduler checks the features again, for its own strategies. */
  scheduler_add(scheduler,
                (Strategy){"the targets apart", scheduler->subspaces, scheduler->subspaces,
                           scheduler->features, .state = all, review, take_turn, state_limits,
                           .release = release, .work_left = work_left});
  return true;
}
