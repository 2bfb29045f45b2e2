/* The parallel driver: a depth-first search that can pause, with the same result on any number of
 * threads and processes.
 *
 * What is left to search is a list of jobs, in depth-first order. A job is a range of the branches
 * of one node. A round deals the first jobs out to turns, which run in parallel and see nothing of
 * each other. A turn ends after a fixed amount of counted work, and what it leaves takes the place
 * of its jobs in the list. The caller then reads what the turns found, in their order.
 *
 * A turn may be taken by another process, or read from a checkpoint, so a search keeps two rules:
 * - A node's branches depend only on its parent, and on the bound, the version and the shared
 *   counterexamples of its turn. The driver may then make any node again from its path.
 * - Whatever a turn yields goes into its Turn: never into the search's own data, which may hold
 *   only working memory, and caches that change neither results nor counted work. */
#ifndef LAKATOS_SEARCH_DRIVER_H
#define LAKATOS_SEARCH_DRIVER_H

#include "base/bytes.h"
#include "eval/database.h"

/* How a node came from its parent. */
typedef struct {
  uint32_t branch;
  uint32_t counterexamples; /* how many were shared at the time */
  uint32_t version;
  int64_t bound;
} PathStep;

/* The first member of a search's node. The search sets `branches`, and the driver the rest. A node
 * never changes, and lasts as long as its descendants. */
typedef struct SearchNode {
  size_t branches;
  struct SearchNode *parent;
  PathStep step;
  size_t depth;     /* 1 for a root */
  long work_before; /* its turn's */
  Arena arena;
} SearchNode;

/* What turns add up. */
typedef struct {
  long nodes;    /* whatever the search counts as one */
  bool cut;      /* a limit on size has left something out */
  bool doubtful; /* an error or a limit on steps has */
} TurnTally;

typedef struct {
  size_t thread;
  Arena *arena; /* for the node being made, and for whatever must last as long */
  long work;    /* in steps of about a nanosecond; the search adds to it */
  int64_t bound;
  uint32_t version;
  /* The shared ones, and then those that this turn has added. Only the first `shared` may decide a
   * node's branches. */
  Numbers *counterexamples;
  size_t shared;

  /* The search sets the rest. */
  TurnTally tally;
  Bytes findings;   /* plain data: no pointer and no Term. A Rule is plain */
  bool is_local;    /* it has broken that rule or the second above, so every process takes it */
  bool pauses;      /* the turn ends after the present node, */
  bool ends_search; /* or the whole search needs nothing after that */
} Turn;

typedef struct Driver {
  Run *run;
  Database *database; /* that the search calls, if any */
  void *data;
  /* Returns the node that a branch leads to, or NULL if that has no branches. For a root, `parent`
   * is NULL. It may lower the turn's bound. */
  SearchNode *(*expand)(void *data, Turn *turn, const SearchNode *parent, size_t branch);
  /* If set, comes before each turn. */
  void (*start_turn)(void *data, const Turn *turn);
  /* If set, releases what a local turn's findings own, when the caller will never see them. */
  void (*discard)(const Bytes *findings);
  int64_t bound;    /* the caller may change these two between rounds */
  uint32_t version; /* of anything else that decides branches; the caller keeps the old ones */
  Numbers counterexamples;

  long work; /* of all rounds */
  /* Of the last round. Its findings stop at the end of the search, if a turn came to that; those of
   * that turn then start at `final_findings`, which is otherwise their count. */
  TurnTally tally;
  Bytes findings;
  size_t final_findings;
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

/* Adds to the turn's findings. They are read with BYTES_EACH() or bytes_take(). */
#define TURN_REPORT(turn, items, count)                                                            \
  bytes_add(&(turn)->findings, items, (count) * sizeof *(items))

#endif
