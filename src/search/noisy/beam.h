/* A beam search for rules that suit the examples that a program leaves open. */
#ifndef LAKATOS_SEARCH_NOISY_BEAM_H
#define LAKATOS_SEARCH_NOISY_BEAM_H

#include "search/noisy/incumbent.h"
#include "search/noisy/refinement_cache.h"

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

/* Pools the best rules that it meets, and returns the steps taken. */
long beam_search(Incumbent *incumbent, RefinementCache *cache, const BeamSettings *settings);

#endif
