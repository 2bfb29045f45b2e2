/* The smallest consistent program without calls, by column generation (docs/search.md). */
#ifndef LAKATOS_SEARCH_FLAT_FLAT_H
#define LAKATOS_SEARCH_FLAT_FLAT_H

#include "search/scheduler.h"

/* Whether a consistent program can be the optimum, and all those that it finds are in the space. */
bool flat_suits(const Scheduler *scheduler);
/* Adds the strategy, and offers the empty program. */
void flat_add(Scheduler *scheduler);

#endif
