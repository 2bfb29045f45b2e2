/* What to do when the cheapest program under noise has no rules. */
#ifndef LAKATOS_EXPLAIN_EMPTY_PROGRAM_H
#define LAKATOS_EXPLAIN_EMPTY_PROGRAM_H

#include "explain/findings.h"
#include "search/search.h"

static inline bool search_gave_up_positives(const Search *search) {
  return search->cost.kind == COST_MDL && !search->best.program.clauses.count &&
         search->best.score.fn;
}

/* Tries other options for so many seconds, and adds a finding for each whose result tells the
 * positives from the negatives better than the empty program does. */
void find_useful_options(const Search *search, double seconds, json_t *findings);

#endif
