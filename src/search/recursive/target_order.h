/* Targets that call each other, learned one at a time: whichever needs the fewest further literals
 * is next, and its rules are then kept as they are. This finds a good program long before the
 * search over all targets at once does, and proves nothing. */
#ifndef LAKATOS_SEARCH_RECURSIVE_TARGET_ORDER_H
#define LAKATOS_SEARCH_RECURSIVE_TARGET_ORDER_H

#include "search/recursive/level.h"

typedef struct {
  const Probes *all;
  Probes probes; /* where the positives of the other unsolved targets are lost */
  Drafts kept;
  unsigned kept_size, added;
  Word unsolved, waiting; /* `waiting`: those still to try with `added` literals */
  bool may_grow;
} Ladder;

Ladder ladder_new(const Probes *probes);
void ladder_free(Ladder *ladder);
/* Sets up a level without seeds for the next target, and returns the size to find seeds for. */
unsigned ladder_open(Ladder *ladder, Level *level);
/* After a finished level, or a finding. Returns whether there is more to try. */
bool ladder_climb(Ladder *ladder, const Level *level, const Findings *findings);

#endif
