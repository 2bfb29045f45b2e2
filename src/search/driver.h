/* The parallel driver: a depth-first search that can pause, with the same result on any number of
 * threads.
 *
 * What is left to search is a list of jobs, in depth-first order. A job is a range of the branches
 * of one node. A round deals the first jobs out to a few turns, which run in parallel and see
 * nothing of each other. A turn ends after a fixed amount of counted work, and what it leaves takes
 * the place of its jobs in the list. The caller then gathers what the turns found, in their order.
 *
 * Turns share two things, between rounds: a bound on the cost, and the counterexamples that have
 * refuted candidates. A node's branches may depend on those and on its parent, and on nothing else.
 * So a job is plain data, from which any process that has the task can make the node again. */
#ifndef LAKATOS_SEARCH_DRIVER_H
#define LAKATOS_SEARCH_DRIVER_H

#include "base/bitset.h"
#include "runtime/run.h"

/* A caller keeps TURN_SLOTS buffers for results, and gathers the first MOST_TURNS. The last takes
 * the repeats that come from making a node again. */
enum { MOST_TURNS = 32, TURN_SLOTS = MOST_TURNS + 1 };

/* How a node came from its parent. */
typedef struct {
  uint32_t branch;
  uint32_t counterexamples; /* how many were shared at the time */
  int64_t bound;
} PathStep;

/* The first member of a search's node. The search sets `branches`, and the driver the rest. A node
 * never changes, and lasts as long as its descendants. */
typedef struct SearchNode {
  size_t branches;
  struct SearchNode *parent;
  PathStep step;
  size_t depth;   /* 1 for a root */
  size_t holders; /* its jobs and children */
  long work;      /* spent below it so far, on `tried` branches */
  size_t tried;
  Arena arena;
} SearchNode;

typedef struct {
  size_t slot, thread;
  Arena *arena; /* for the node being made, and for whatever must last as long */
  long work;    /* in steps of about a nanosecond; the search adds to it */
  int64_t bound;
  /* The shared ones, and then those that this turn has added. Only the first `shared` may decide a
   * node's branches. */
  Numbers *counterexamples;
  size_t shared;
  bool ends_search; /* the search sets this if it needs nothing after the present node */
} Turn;

typedef struct Driver {
  Run *run;
  void *data;
  /* Returns the node that a branch leads to, or NULL if that has no branches. For a root, `parent`
   * is NULL. It may lower the turn's bound. */
  SearchNode *(*expand)(void *data, Turn *turn, const SearchNode *parent, size_t branch);
  /* If set, comes before each turn. */
  void (*start_turn)(void *data, const Turn *turn);
  int64_t bound; /* the caller may change it between rounds */
  Numbers counterexamples;
  bool unrepeatable; /* the search has let something else decide branches, so paths are no use */

  long work;    /* of all rounds */
  size_t turns; /* of the last round, without those that came after the end of the search */
  struct DriverState *state;
} Driver;

/* Starts a driver whose fields up to `counterexamples` are set. It owns those from then on. */
void driver_start(Driver *driver, size_t roots);
/* Accepts a driver that is all zeroes, and leaves it so. */
void driver_free(Driver *driver);
/* Returns the work done, which is at most a small share of that of the earlier rounds. */
long driver_round(Driver *driver);
bool driver_finished(const Driver *driver);
/* An estimate of the share of its work that is still to do, from where its jobs lie in the tree. */
double driver_share_left(const Driver *driver);

/* A job as plain data: the branches from `first` up to `end` of the node at the end of a path. */
typedef struct {
  VEC(PathStep) path;
  uint32_t first, end;
} PlainJob;
typedef VEC(PlainJob) PlainJobs;

/* Removes up to `most` jobs from the end of the search, and appends them in depth-first order. */
void driver_export(Driver *driver, size_t most, PlainJobs *jobs);
/* Makes these the next jobs, and frees them. The driver must have the counterexamples of the one
 * that they came from. */
void driver_import(Driver *driver, PlainJobs *jobs);

#endif
