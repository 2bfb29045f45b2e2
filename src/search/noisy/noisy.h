/* The cheapest program without calls under any cost, by parts, joins and selection (docs/noise.md).
 * A heuristic and an exact strategy share their parts and rules. */
#ifndef LAKATOS_SEARCH_NOISY_NOISY_H
#define LAKATOS_SEARCH_NOISY_NOISY_H

#include "search/noisy/incumbent.h"
#include "search/scheduler.h"

typedef struct NoisySearch NoisySearch;

/* Adds the strategies that --search allows. The scheduler owns the result. */
NoisySearch *noisy_add(Scheduler *scheduler);
/* Starts the search if need be, which offers the empty program. */
Incumbent *noisy_incumbent(NoisySearch *noisy);
/* Says that another strategy has added to the incumbent's parts, at the cost of this work. */
void noisy_note_new_parts(NoisySearch *noisy, long work);

/* Whether the exact search has ended, with a proof that covers all such parts. */
bool noisy_has_tried_all_parts(const NoisySearch *noisy);

#endif
