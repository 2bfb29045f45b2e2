/* The exact search: list the parts, then their joins, then choose among those. */
#ifndef LAKATOS_SEARCH_NOISY_EXACT_SEARCH_H
#define LAKATOS_SEARCH_NOISY_EXACT_SEARCH_H

#include "search/noisy/incumbent.h"

typedef struct ExactSearch ExactSearch;

typedef enum { EXACT_RUNNING, EXACT_PROVED, EXACT_ABANDONED } ExactState;

/* It proves that no program without recursion beats the search's best, or adopts one that does.
 * With `ties`, it instead adds to the search those that cost the same as the best. */
ExactSearch *exact_search_new(Incumbent *incumbent, bool ties);
void exact_search_free(ExactSearch *exact);
/* Returns the steps taken. */
long exact_search_step(ExactSearch *exact);
ExactState exact_search_state(const ExactSearch *exact);
/* A program without recursion that beats the search's best costs at least this. */
Price exact_search_lower_bound(const ExactSearch *exact);
/* The length of the parts in hand, and the greatest that it may have to list. */
void exact_search_depths(const ExactSearch *exact, unsigned *depth, unsigned *last_depth);
/* Whether the parts are all listed, or grow slowly enough that they may be. */
bool exact_search_is_promising(const ExactSearch *exact);
/* Whether the incumbent has every part that a better program may need. */
bool exact_search_has_all_parts(const ExactSearch *exact);
/* Whether it left out rules that Prolog cannot run on every example. */
bool exact_search_doubtful(const ExactSearch *exact);

/* Whether it runs with Cutoff.strict. It then lists its own parts, and ignores the incumbent's. */
bool exact_search_is_strict(const ExactSearch *exact);

#endif
