/* Local search for a better choice among the pooled rules. */
#ifndef LAKATOS_SEARCH_NOISY_LOCAL_SEARCH_H
#define LAKATOS_SEARCH_NOISY_LOCAL_SEARCH_H

#include "base/hash.h"
#include "search/noisy/incumbent.h"

/* Searches for about `budget` steps, adopts what is better, and returns the steps taken. Sets
 * `last` to a good program that it passed, which need not be the best. */
long local_search(Incumbent *incumbent, Random *random, long budget, Bodies *last);

#endif
