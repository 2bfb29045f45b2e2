/* A strategy is one way of searching. It works in short turns, offers each better program to the
 * search, and reports a lower bound on the subspaces that it exhausts.
 *
 * Work is counted in steps of about a nanosecond, and never read from a clock, so that the turns
 * are the same in every run and on any number of threads. */
#ifndef LAKATOS_SEARCH_STRATEGY_H
#define LAKATOS_SEARCH_STRATEGY_H

#include "search/proof_scope.h"
#include "search/search.h"

/* Strategies are grouped by the language that they search, narrowest first. The narrowest group
 * that has work gets half of it, and the others share the rest equally. So however many groups
 * `enable_pi` and `enable_negation` add, they at most halve the share of a search without them. */
typedef enum {
  STAGE_CHEAP_PREDICATES = -2, /* of a task with expensive ones: search/cheap_first.h */
  STAGE_WITHOUT_NEGATION,      /* of a task that allows it: search/without_negation.h */
  STAGE_USUAL,                 /* a strategy's unless it says otherwise */
  STAGE_INVENTION_WITHOUT_NEGATION,
  STAGE_INVENTION
} Stage;
enum { STAGES = STAGE_INVENTION - STAGE_CHEAP_PREDICATES + 1 };

/* What the scheduler has seen of a strategy's deepening (search/proof_estimate.h). */
typedef struct {
  Price depth, depths_left;
  long started, next_measurement; /* in the strategy's work, as is */
  double tree_end;                /* the likely end of the tree in hand */
  long earlier_trees, previous;   /* the work of this depth before that tree; of the last depth */
  double growth;                  /* from the depth before that one to it; 0 if unknown */
} DepthRecord;

typedef struct Strategy Strategy;

struct Strategy {
  const char *name;
  Subspaces subspaces;   /* where it looks for programs */
  Subspaces proves;      /* where `bound` holds, */
  TaskFeatures features; /* if the task has no other features than these */
  bool assists;          /* it has turns even while another strategy leads its subspaces */

  void *state;
  /* Sets the fields below, before every turn of any strategy. `leader` is an earlier strategy
   * that `leads` in one of the same subspaces, or NULL. */
  void (*review)(Strategy *strategy, const Strategy *leader);
  /* Returns the steps taken, apart from those of the background's rules. */
  long (*take_turn)(Strategy *strategy);
  /* The rest may be NULL. The first two are called after a proof. */
  void (*state_limits)(Strategy *strategy);
  Subspaces (*list_ties)(Strategy *strategy); /* returns those where it listed every tie */
  void (*release)(void *state);
  Stage stage;
  /* Only for a strategy that runs schedulers of its own: the steps until its proof. */
  double (*work_left)(const Strategy *strategy);

  double weight; /* its share of its stage's work; 0 while it has nothing to do */
  Price bound;   /* a program that beats the search's best costs at least this */
  bool leads;    /* it is so much the quickest on its subspaces that later strategies can wait */
  double aid;    /* as a leader, the weight that it allows an assistant */
  /* For the estimate of a proof's work: the depth of its iterative deepening, and the last that the
   * proof needs. A strategy whose bound rises by a literal at each depth leaves them 0. */
  unsigned depth, last_depth;

  long work;      /* the scheduler's count, */
  double seconds; /* and the time that this took, for --stats only */
  /* The work of its turns that had no round of the driver, in all and at its last find. */
  long unshared_work, unshared_at_find;
  DepthRecord record;
};

#endif
