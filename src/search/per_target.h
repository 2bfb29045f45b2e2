/* Targets that cannot call each other, as one search each. The best program is the union of
 * theirs, and searching them apart adds their work where one search would multiply it. */
#ifndef LAKATOS_SEARCH_PER_TARGET_H
#define LAKATOS_SEARCH_PER_TARGET_H

#include "search/scheduler.h"

/* Adds the strategy if it suits the task, and returns whether it does. */
bool per_target_add(Scheduler *scheduler);

#endif
