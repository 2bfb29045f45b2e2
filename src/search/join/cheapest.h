/* The cheapest join that does the work of a given one. */
#ifndef LAKATOS_SEARCH_JOIN_CHEAPEST_H
#define LAKATOS_SEARCH_JOIN_CHEAPEST_H

#include "search/noisy/rule_set_search.h"

/* Pools a smaller join, if it finds one, that keeps the rule's positives in `open` and covers no
 * other negatives there. Returns the steps taken. */
long pool_cheapest_join(Theory *theory, const Body *rule, const Word *open);

#endif
