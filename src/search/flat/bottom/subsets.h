/* The nodes of a pricing pass over bottom clauses (bottom.h). */
#ifndef LAKATOS_SEARCH_FLAT_BOTTOM_SUBSETS_H
#define LAKATOS_SEARCH_FLAT_BOTTOM_SUBSETS_H

#include "search/driver.h"
#include "search/flat/bottom/bottom.h"

/* One thread's working memory; all zeroes is ready for use. */
typedef struct {
  Words negatives, positives, renumbered;
  Numbers owners, kept_owners, order, covered;
  ClauseSet kept_negatives, kept_positives;
} SubsetScratch;

void subset_scratch_free(SubsetScratch *scratch);

struct Pricer;
/* As Driver.expand. There is a root for each table. */
SearchNode *subset_node(struct Pricer *pricer, const SearchNode *parent, size_t branch);

#endif
