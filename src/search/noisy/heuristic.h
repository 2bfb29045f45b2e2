/* Covering, over and over: each round gives up a few rules of a good program, looks for rules that
 * suit the examples left open, and then searches the pool for a better program. */
#ifndef LAKATOS_SEARCH_NOISY_HEURISTIC_H
#define LAKATOS_SEARCH_NOISY_HEURISTIC_H

#include "base/hash.h"
#include "search/noisy/incumbent.h"
#include "search/noisy/refinement_cache.h"

typedef struct {
  Incumbent *incumbent;
  RefinementCache *cache;
  Random random;
  Bodies recent; /* a good program, not always the best */
  long steps;
  size_t rounds;
  size_t idle_rounds; /* since the best last improved */
} Heuristic;

Heuristic heuristic_new(Incumbent *incumbent, uint64_t seed);
void heuristic_free(Heuristic *heuristic);
/* Returns the steps taken. */
long heuristic_round(Heuristic *heuristic);

#endif
