/* Local search for a better choice among the pooled rules. */
#ifndef LAKATOS_SEARCH_NOISY_IMPROVE_H
#define LAKATOS_SEARCH_NOISY_IMPROVE_H

#include "base/hash.h"
#include "search/noisy/rule_set_search.h"

/* Searches for about `budget` steps, adopts what is better, and returns the steps taken. Sets
 * `last` to a good program that it passed, which need not be the best. */
long improve_theory(Theory *theory, Random *random, long budget, Bodies *last);

#endif
