/* The numbers that a loose threshold needs to take when it is added to a part. */
#ifndef LAKATOS_SEARCH_NOISY_CUT_POINTS_H
#define LAKATOS_SEARCH_NOISY_CUT_POINTS_H

#include "search/noisy/part_bindings.h"

/* Whether the move is a threshold without a number yet. `defeats` marks one that has its number. */
static inline bool move_is_loose(const Space *space, const Move *move) {
  return space->extended && !move->defeats &&
         is_threshold(database_predicate(space->database, &move->literal));
}

/* Sets `cuts` to copies of the loose move that between them serve the loaded part, and every
 * extension of it. False if some bindings of the part are unknown, so that more may be needed.
 * With `guards`, they also keep every value that they can from a call that may throw. */
bool all_cut_points(PartBindings *bindings, const Move *loose, bool guards, Moves *cuts);
/* Only a few of those, chosen to tell the classes apart. */
void best_cut_points(PartBindings *bindings, const Move *loose, Moves *cuts);

#endif
