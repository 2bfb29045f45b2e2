/* Tells the user how far the proof has got, and decides when a search has nothing to gain by going
 * on. The decision rests on counted steps, so a run ends at the same place every time. */
#ifndef LAKATOS_SEARCH_EARLY_END_H
#define LAKATOS_SEARCH_EARLY_END_H

#include "search/scheduler.h"

typedef struct {
  Scheduler *scheduler;
  double started;     /* the time, in run_seconds(), */
  long work_at_start; /* and the scheduler's work, from which its speed is measured */
  long next_estimate; /* in that work, as is */
  long in_reach;      /* the last estimate that had the proof end in time */
} ProofWatch;

ProofWatch proof_watch_new(Scheduler *scheduler);
/* Call it after each review. Returns whether to end the search without a proof. */
bool proof_watch_gives_up(ProofWatch *watch);
/* Says, of a search that was ended so, how long the proof would take and how to ask for it. */
void note_early_end(const Search *search);

#endif
