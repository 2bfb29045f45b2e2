/* Column generation once more, with one variable beyond the head's, then with two, and so on. Each
 * variable multiplies the bodies, so a generous max_vars would otherwise hide a simple program. */
#ifndef LAKATOS_SEARCH_FLAT_FEWER_VARIABLES_H
#define LAKATOS_SEARCH_FLAT_FEWER_VARIABLES_H

#include "search/scheduler.h"

/* After column generation, which it then matches in work. */
void fewer_variables_add(Scheduler *scheduler);

#endif
