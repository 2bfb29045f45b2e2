/* Shares the work among strategies, and decides when they have a proof between them. */
#ifndef LAKATOS_SEARCH_SCHEDULER_H
#define LAKATOS_SEARCH_SCHEDULER_H

#include "search/strategy.h"

typedef struct {
  Search *search;
  const Space *space; /* of the rules without calls */
  Subspaces subspaces;
  TaskFeatures features;
  VEC(Strategy *) strategies;
  Price bound;               /* on every program of the space; at most the search's price */
  Subspaces open;            /* those that may still hold a better program */
  long work, work_at_best;   /* in all, and when the best program was found */
  double unshared_allowance; /* search/early_end.c sets it; 0 for no limit */
  bool given_up;             /* a strategy sets this to end the search without a proof */
  const char *label;         /* for --stats, after each strategy's name; may be NULL */
} Scheduler;

Scheduler scheduler_new(Search *search, const Space *space);
void scheduler_free(Scheduler *scheduler);
/* Returns the scheduler's copy. Of two strategies that are equally due, the earlier goes first. */
Strategy *scheduler_add(Scheduler *scheduler, Strategy strategy);

/* Only a strategy that covers every feature of the task has a say on a subspace. */
static inline bool scheduler_trusts(const Scheduler *scheduler, const Strategy *strategy,
                                    Subspaces subspace) {
  return strategy->proves & subspace && !(scheduler->features & ~strategy->features);
}

/* Updates `bound` and `open`, and returns the strategy that is due, or NULL if none has work. */
Strategy *scheduler_review(Scheduler *scheduler);
/* Returns the steps that the strategy counted. */
long scheduler_give_turn(Scheduler *scheduler, Strategy *strategy);
void scheduler_state_limits(Scheduler *scheduler);
/* Gives turns until no strategy has work, or the search ends early (search/early_end.h), and then
 * sets the status, unless the run stops first or must be repeated: a mode of the background has
 * proved wrong, a call was postponed, or there are new negatives. */
void scheduler_run(Scheduler *scheduler);

#endif
