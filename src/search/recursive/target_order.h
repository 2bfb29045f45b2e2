/* Targets that call each other, learned one at a time: whichever needs the fewest further literals
 * is next, and its rules are then kept as they are. This finds a good program long before the
 * search over all targets at once does, and proves nothing. */
#ifndef LAKATOS_SEARCH_RECURSIVE_TARGET_ORDER_H
#define LAKATOS_SEARCH_RECURSIVE_TARGET_ORDER_H

#include "search/recursive/level.h"

typedef struct {
  const GoalSet *all;
  GoalSet goals; /* where the positives of the other unsolved targets are conceded */
  Drafts kept;
  unsigned kept_size, added;
  Word unsolved, waiting; /* `waiting`: those still to try with `added` literals */
  bool may_grow;
} TargetOrder;

TargetOrder target_order_new(const GoalSet *goals);
void target_order_free(TargetOrder *order);
/* Sets up a level for the next target, and returns the size to list its minimal rules for. */
unsigned target_order_open(TargetOrder *order, Level *level);
/* After a finished level, or a find. Returns whether there is more to try. */
bool target_order_advance(TargetOrder *order, const Level *level, const FoundPrograms *findings);

#endif
