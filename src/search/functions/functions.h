/* Programs without calls for targets that are functions, found by their values on the examples
 * (docs/functions.md). It proves nothing, but gives the exact searches a cost to beat. */
#ifndef LAKATOS_SEARCH_FUNCTIONS_FUNCTIONS_H
#define LAKATOS_SEARCH_FUNCTIONS_FUNCTIONS_H

#include "search/scheduler.h"

/* Adds the strategy, if the task and the options suit it. */
void functions_add(Scheduler *scheduler);
/* It goes on where it was when the strategies start again, until this is called: before the
 * database is freed. */
void functions_forget(Search *search);

#endif
