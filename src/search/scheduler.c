#include "search/scheduler.h"

#include "eval/mode_revision.h"
#include "search/confirm.h"
#include "search/early_end.h"
#include "search/joint_constraints.h"
#include "search/proof_estimate.h"

Scheduler scheduler_new(Search *search, const Space *space) {
  return (Scheduler){search, space, task_subspaces(search->task),
                     .features = task_features(search->task)};
}

void scheduler_free(Scheduler *scheduler) {
  Run *run = scheduler->search->run;
  VEC_EACH (each, scheduler->strategies) {
    Strategy *strategy = *each;
    if (run->options.stats && strategy->work)
      run_note(run, "%12.1f ms for %ld steps of %s%s", 1e3 * strategy->seconds, strategy->work,
               strategy->name, scheduler->label ? scheduler->label : "");
    if (strategy->release)
      strategy->release(strategy->state);
    free(strategy);
  }
  if (run->options.stats && !scheduler->label && !scheduler->search->whole)
    run_note(run, "the best program came after %ld of the %ld steps", scheduler->work_at_best,
             scheduler->work);
  VEC_FREE(scheduler->strategies);
}

Strategy *scheduler_add(Scheduler *scheduler, Strategy strategy) {
  assert(strategy.review && strategy.take_turn && !(strategy.proves & ~strategy.subspaces));
  VEC_PUSH(scheduler->strategies, duplicate(&strategy, 1, sizeof strategy));
  return VEC_LAST(scheduler->strategies);
}

static const Strategy *leader_of(const Scheduler *scheduler, const Strategy *strategy) {
  for (Strategy *const *earlier = scheduler->strategies.items; *earlier != strategy; earlier++)
    if ((*earlier)->leads && (*earlier)->subspaces & strategy->subspaces)
      return *earlier;
  return NULL;
}

static Price subspace_bound(const Scheduler *scheduler, Subspaces subspace) {
  Price bound = 0;
  VEC_EACH (each, scheduler->strategies)
    if (scheduler_trusts(scheduler, *each, subspace))
      bound = MAX(bound, (*each)->bound);
  return bound;
}

static void update_bound(Scheduler *scheduler) {
  const Search *search = scheduler->search;
  scheduler->bound = search->price;
  scheduler->open = 0;
  EACH_BIT (index, scheduler->subspaces) {
    Price bound = subspace_bound(scheduler, BIT(index));
    scheduler->bound = MIN(scheduler->bound, bound);
    scheduler->open |= bound < search_to_beat(search) ? BIT(index) : 0;
  }
}

/* Work outside the driver is repeated by every rank, and on resuming. So a strategy that proves
 * nothing, and has stopped finding programs, may do only so much of it. */
static bool is_resting(const Scheduler *scheduler, const Strategy *strategy) {
  long earned = scheduler->search->run->tuning.patience * strategy->unshared_at_find;
  return !strategy->proves && scheduler->unshared_allowance > 0 &&
         (double)(strategy->unshared_work - earned) > scheduler->unshared_allowance;
}

/* The stage that is furthest behind its share goes next, and in it the strategy that is. */
static Strategy *most_due(const Scheduler *scheduler) {
  Strategy *due[STAGES] = {0};
  long work[STAGES] = {0};
  VEC_EACH (each, scheduler->strategies) {
    size_t stage = (size_t)((*each)->stage - STAGE_CHEAP_PREDICATES);
    Strategy *strategy = *each, **first = &due[stage];
    work[stage] += strategy->work;
    if (strategy->weight && strategy->subspaces & scheduler->open &&
        !is_resting(scheduler, strategy) &&
        (!*first ||
         (double)strategy->work / strategy->weight < (double)(*first)->work / (*first)->weight))
      *first = strategy;
  }
  size_t narrowest = 0;
  while (narrowest + 1 < STAGES && !due[narrowest])
    narrowest++;
  size_t next = narrowest;
  long others = 0;
  for (size_t stage = narrowest + 1; stage < STAGES; stage++)
    if (due[stage] && (!others++ || work[stage] < work[next]))
      next = stage;
  return due[work[narrowest] <= others * work[next] ? narrowest : next];
}

Strategy *scheduler_review(Scheduler *scheduler) {
  VEC_EACH (each, scheduler->strategies) {
    const Strategy *leader = leader_of(scheduler, *each);
    (*each)->review(*each, leader);
    assert((*each)->weight >= 0 && (*each)->bound >= 0);
    estimate_note_depth(*each, scheduler->search);
    if (leader && !(*each)->assists)
      (*each)->weight = 0;
  }
  update_bound(scheduler);
  if (scheduler->unshared_allowance > 0 && !most_due(scheduler))
    scheduler->unshared_allowance = 0;
  return scheduler->given_up ? NULL : most_due(scheduler);
}

/* A call of the background is paid for once, by the strategy that first makes it. */
long scheduler_give_turn(Scheduler *scheduler, Strategy *strategy) {
  const Search *search = scheduler->search;
  double start = run_seconds(search->run);
  long background = database_work(search->database);
  Price before = search->price;
  search->run->last_driver = NULL;
  long steps = strategy->take_turn(strategy);
  assert(steps >= 0);
  long work = 1 + steps + database_work(search->database) - background;
  strategy->work += work;
  scheduler->work += work;
  estimate_note_turn(strategy, search->run);
  strategy->unshared_work += search->run->last_driver ? 0 : work;
  if (search->price < before) {
    scheduler->work_at_best = scheduler->work;
    strategy->unshared_at_find = strategy->unshared_work;
  }
  strategy->seconds += run_seconds(search->run) - start;
  return steps;
}

void scheduler_state_limits(Scheduler *scheduler) {
  VEC_EACH (each, scheduler->strategies)
    if ((*each)->state_limits)
      (*each)->state_limits(*each);
}

static void list_ties(Scheduler *scheduler) {
  Search *search = scheduler->search;
  search_confirm(search);
  if (search->status != OPTIMAL)
    return;
  search->report(search);
  Subspaces listed = 0;
  VEC_EACH (each, scheduler->strategies)
    listed |= (*each)->list_ties ? (*each)->list_ties(*each) : 0;
  search->all_ties = !(scheduler->subspaces & ~listed) && !run_stopped(search->run);
  search_settle_ties(search);
}

static void explain_missing_proof(const Scheduler *scheduler) {
  TaskFeatures uncovered = 0;
  VEC_EACH (each, scheduler->strategies)
    if ((*each)->proves & BIT(lowest_bit(scheduler->open)))
      uncovered |= scheduler->features & ~(*each)->features;
  run_warn(scheduler->search->run, "the result is not proved: no search %s %s%s%s",
           uncovered ? "covers" : "could exhaust the", subspace_name(scheduler->open),
           uncovered ? " under " : "", uncovered ? feature_name(uncovered) : "");
}

void scheduler_run(Scheduler *scheduler) {
  Search *search = scheduler->search;
  ProofWatch watch = proof_watch_new(scheduler);
  /* A turn that was cut short may have left out anything, so nothing is read after a stop. */
  while (!run_stopped(search->run) && !search->must_restart) {
    Strategy *due = scheduler_review(scheduler);
    search_bound(search, scheduler->bound);
    search->ended_early = due && proof_watch_gives_up(&watch);
    if (!due || search->ended_early)
      break;
    scheduler_give_turn(scheduler, due);
    if (database_check_modes_early(search->database) ||
        (search->database->postponed_a_call && scheduler->work > search->run->tuning.modest_work))
      return;
  }
  if (run_stopped(search->run) || search->must_restart || search->database->postponed_a_call)
    return;
  bool unfit = search->cost.kind == COST_FIT && confusion_errors(search->best.score);
  search->status = scheduler->open ? HEURISTIC : unfit ? NO_SOLUTION : OPTIMAL;
  if (!search->ended_early)
    run_estimate(search->run, NO_ESTIMATE);
  if (!scheduler->open)
    scheduler_state_limits(scheduler);
  else if (search->run->options.search != SEARCH_HEURISTIC && !search->ended_early)
    explain_missing_proof(scheduler);
  if (search->status == OPTIMAL && search->run->options.all_opt && search_needs_no_branch(search))
    list_ties(scheduler);
}
