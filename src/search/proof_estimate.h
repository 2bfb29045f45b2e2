/* How much work a proof still needs, in the scheduler's steps.
 *
 * Every proof deepens iteratively. What is left of the depth in hand follows from where the
 * driver's jobs lie in its tree, and the depths to come from the growth since the last one. */
#ifndef LAKATOS_SEARCH_PROOF_ESTIMATE_H
#define LAKATOS_SEARCH_PROOF_ESTIMATE_H

#include "search/scheduler.h"

/* The scheduler calls these after each review of a strategy, and after each of its turns. */
void estimate_note_depth(Strategy *strategy, const Search *search);
void estimate_note_turn(Strategy *strategy, const Run *run);
/* Until the best program is proved, if no better one comes. It includes the turns that other
 * strategies have meanwhile, and is infinite if none of them can give the proof. */
double estimate_work_left(const Scheduler *scheduler);

#endif
