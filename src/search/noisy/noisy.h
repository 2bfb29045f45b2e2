/* The cheapest program without recursion under any cost, by parts, joins and selection
 * (docs/noise.md). A heuristic and an exact search take turns. */
#ifndef LAKATOS_SEARCH_NOISY_NOISY_H
#define LAKATOS_SEARCH_NOISY_NOISY_H

#include "search/search.h"

/* A step of the recursive search takes about this many of these. */
enum { RECURSIVE_STEP = 5 };

typedef struct NoisySearch NoisySearch;

/* Offers the empty program. */
NoisySearch *noisy_new(Search *search, const Space *space);
void noisy_free(NoisySearch *noisy);
/* Works for a moment, offering each better program, and returns the steps taken. */
long noisy_step(NoisySearch *noisy);
/* Whether it has nothing left to do. */
bool noisy_finished(const NoisySearch *noisy);
/* Whether no program without recursion beats the search's best. */
bool noisy_proved(const NoisySearch *noisy);
/* No program without recursion costs less, unless it costs as much as the search's best. */
Price noisy_lower_bound(const NoisySearch *noisy);
/* Adds to the search the programs without recursion that cost the same as its best, and returns
 * whether it listed them all. */
bool noisy_list_ties(NoisySearch *noisy);

#endif
