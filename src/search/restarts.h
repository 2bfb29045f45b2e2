/* For those who run the whole search several times, and keep the best program aside. */
#ifndef LAKATOS_SEARCH_RESTARTS_H
#define LAKATOS_SEARCH_RESTARTS_H

#include "search/search.h"

typedef void (*SearchOnce)(Search *search);

typedef struct {
  Solution solution;
  Price price; /* NO_PRICE while there is none */
} KeptSolution;

/* Replaces what is kept with a copy of the search's best. */
void keep_best(const Search *search, KeptSolution *kept);
/* The reverse, even if that costs more. */
void restore_best(Search *search, const KeptSolution *kept);

/* Ends a search by branches on constraints with the best program that keeps to them, or else the
 * first, of which search_confirm() leaves out some rules. Returns whether it is proved. */
bool settle_branches(Search *search, const KeptSolution *best, const KeptSolution *first,
                     bool has_gap);

static inline bool search_was_cut_short(const Search *search) {
  return run_stopped(search->run) || search->status == UNFINISHED;
}

#endif
