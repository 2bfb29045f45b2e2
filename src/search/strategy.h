/* A strategy is one way of searching. It works in short turns, offers each better program to the
 * search, and reports a lower bound on the subspaces that it exhausts.
 *
 * Work is counted in steps of about a nanosecond, and never read from a clock, so that the turns
 * are the same in every run and on any number of threads. */
#ifndef LAKATOS_SEARCH_STRATEGY_H
#define LAKATOS_SEARCH_STRATEGY_H

#include "search/proof_scope.h"
#include "search/search.h"

/* Strategies are grouped by the language that they search, and the groups that have work share it
 * equally. `enable_pi` and `enable_negation` each add as many groups as there were, and leave the
 * earlier ones as they were. So each at most halves the share of a search that does not need it. */
typedef enum {
  STAGE_USUAL,
  STAGE_INVENTION,
  STAGE_WITHOUT_NEGATION, /* of a task that allows it: search/without_negation.h */
  STAGE_INVENTION_WITHOUT_NEGATION,
  STAGE_CHEAP_PREDICATES, /* of a task with expensive ones: search/cheap_first.h */
  STAGES
} Stage;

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

  double weight; /* its share of its stage's work; 0 while it has nothing to do */
  Price bound;   /* a program that beats the search's best costs at least this */
  bool leads;    /* it is so much the quickest on its subspaces that later strategies can wait */
  double aid;    /* as a leader, the weight that it allows an assistant */
  /* For the estimate of a proof's work: the depth of its iterative deepening, and the last that the
   * proof needs. A strategy whose bound rises by a literal at each depth leaves them 0. */
  unsigned depth, last_depth;

  long work;      /* the scheduler's count, */
  double seconds; /* and the time that this took, for --stats only */
};

#endif
