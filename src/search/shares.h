/* Targets that cannot call each other, as one search each. Their best programs make up the whole's,
 * and searching them apart adds their work where one search would multiply it. */
#ifndef LAKATOS_SEARCH_SHARES_H
#define LAKATOS_SEARCH_SHARES_H

#include "search/search.h"

typedef struct Share {
  Search search;
  Task task; /* the whole's, without the other targets' examples */
  struct Shares *all;
} Share;

typedef struct Shares {
  Search *whole;
  size_t count;
  Share items[];
} Shares;

bool targets_are_independent(const Task *task);
Shares *shares_new(Search *whole);
void shares_free(Shares *shares);
/* Takes the solution. If it is the share's best, offers the whole all the shares' best together. */
void share_offer(Share *share, Solution solution, Price price);

#endif
