/* Covering, over and over: each round gives up a few rules of a good program, looks for rules that
 * suit the examples left open (uncovered), and then searches the pool for a better program. */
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
  bool has_all_parts; /* so refining would find no new one */
} Heuristic;

Heuristic heuristic_new(Incumbent *incumbent, uint64_t seed);
void heuristic_free(Heuristic *heuristic);
/* Returns the steps taken. */
long heuristic_round(Heuristic *heuristic);

/* The steps of a round. */

typedef struct {
  const Word *open;
  size_t seed;     /* an open positive, which decides the head */
  bool keeps_seed; /* every body must cover it */
  bool joins;      /* or else it only grows single parts, for later searches to join */
  size_t width;
  uint64_t salt; /* for breaking ties */
  /* A body's score is its positives, less a weight for each negative. The weight is
   * `caution` times the ratio of positives to negatives: of the open examples, or if it `adapts`,
   * of those that the leading body covers. */
  double caution;
  bool adapts;
  long refining_steps; /* that it may spend on parts that no search has refined yet */
} BeamSettings;

/* Looks for rules that suit the open examples. Pools the best that it meets, and returns the steps
 * taken. */
long beam_search(Incumbent *incumbent, RefinementCache *cache, const BeamSettings *settings);
/* Pools a smaller join, if it finds one, that keeps the rule's positives in `open` and covers no
 * other negatives there. Returns the steps taken. */
long pool_cheapest_join(Incumbent *incumbent, const Body *rule, const Word *open);
/* Searches among the pooled rules for about `budget` steps, adopts what is better, and returns the
 * steps taken. Sets `last` to a good program that it passed, which need not be the best. */
long local_search(Incumbent *incumbent, Random *random, long budget, Bodies *last);

#endif
