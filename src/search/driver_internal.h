/* What the files of the parallel driver share. */
#ifndef LAKATOS_SEARCH_DRIVER_INTERNAL_H
#define LAKATOS_SEARCH_DRIVER_INTERNAL_H

#include "search/driver.h"

/* A node that has outlasted its turn. Every process has the same tree of these, but has the
 * search's own node only where it has made that. */
typedef struct OpenNode {
  struct OpenNode *parent;
  PathStep step;
  size_t branches;
  size_t holders; /* its jobs and children */
  long work;      /* spent below it so far, on `tried` branches */
  size_t tried;
  _Atomic(SearchNode *) made;
  pthread_mutex_t making;
} OpenNode;

/* A job. It holds the node. */
typedef struct {
  OpenNode *node;
  size_t first, end;
  long work; /* spent on it in this round, on the `tried` branches before `first` */
  size_t tried;
} BranchRange;
typedef VEC(BranchRange) BranchRanges;

typedef struct {
  PathStep step;
  size_t branches, next;
  long work;
  SearchNode *made; /* NULL if another process took the turn */
} PausedNode;

/* A turn of the present round, and how it ended. */
typedef struct {
  BranchRanges jobs;
  VEC(PausedNode) paused; /* the unfinished nodes below its last job, from the deepest up */
  Turn turn;
  Numbers learned; /* counterexamples */
} TurnSlot;

typedef struct {
  Arena arena;
  Numbers counterexamples;
} DriverThread;

typedef struct DriverState {
  OpenNode top;         /* its branches are the roots */
  SearchNode made_top;  /* the parent of those */
  BranchRanges pending; /* the next job comes last */
  VEC(TurnSlot) slots;  /* the first `turns` are in use */
  size_t turns;
  long turn_work, rounds;
  DriverThread threads[];
} DriverState;

/* Takes the turn, on one of the run's threads. */
void take_turn_in_slot(const Driver *driver, TurnSlot *slot, size_t thread);
/* Has the turns of the round taken by the processes that share the run, or read from its log. */
void share_turns(Driver *driver);
void search_node_free(SearchNode *node);
void discard_findings(const Driver *driver, Turn *turn);

#endif
