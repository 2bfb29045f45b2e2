/* Which searches serve the task's cost and options. */
#ifndef LAKATOS_SEARCH_STRATEGY_H
#define LAKATOS_SEARCH_STRATEGY_H

#include "search/search.h"

/* Offers each better program, and sets the status unless the run stops first. */
void search_by_cost(Search *search);

#endif
