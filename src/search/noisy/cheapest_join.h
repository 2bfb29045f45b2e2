/* The cheapest join that does the work of a given one. */
#ifndef LAKATOS_SEARCH_NOISY_CHEAPEST_JOIN_H
#define LAKATOS_SEARCH_NOISY_CHEAPEST_JOIN_H

#include "search/noisy/incumbent.h"

/* Pools a smaller join, if it finds one, that keeps the rule's positives in `open` and covers no
 * other negatives there. Returns the steps taken. */
long pool_cheapest_join(Incumbent *incumbent, const Body *rule, const Word *open);

#endif
