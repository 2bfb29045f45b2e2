/* The joins that the search aggregates over, with their tuples for a sample of the examples. */
#ifndef LAKATOS_MODEL_LINKED_SEARCH_JOIN_PATHS_H
#define LAKATOS_MODEL_LINKED_SEARCH_JOIN_PATHS_H

#include "model/linked/search/buckets.h"

/* A chain of links that ends in one to many rows, and then every lookup near its rows. The first
 * path has no chain, and only the lookups from the example. */
typedef struct {
  Tuples tuples;
  uint32_t chain;       /* how many of the steps are the chain's, and so the row that it ends in */
  VEC(Bucketing) cells; /* one or two for each cell that differs among the tuples */
  double tuples_each;   /* for an example, on average */
  double bits;          /* to name it */
} JoinPath;
typedef VEC(JoinPath) JoinPaths;

/* Lists the paths, the shortest first, from their tuples for a few of these examples. Those that
 * reach too many rows are left out, and added to `skipped`. */
JoinPaths find_paths(const FullSchema *full, const Numbers *examples, Text *skipped);
/* Sets the path's tuples and cells for these examples. `unknown` has examples that are not learned
 * from, and may be empty. */
void path_fill(JoinPath *path, const FullSchema *full, const Numbers *examples,
               const Numbers *unknown);
void path_free(JoinPath *path);
/* Whether the row is the chain's last, or a lookup from that. */
bool row_is_at_end(const JoinPath *path, uint32_t row);
/* Drops the lookups that an aggregate over a path does not read. */
void drop_unread_steps(const JoinPath *path, Aggregate *aggregate);

/* So many of the numbers, evenly spaced, or else all. */
Numbers evenly_spaced(const Numbers *numbers, size_t most);

#endif
