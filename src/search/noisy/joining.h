/* Listing every join of some parts that a sought program may need. */
#ifndef LAKATOS_SEARCH_NOISY_JOINING_H
#define LAKATOS_SEARCH_NOISY_JOINING_H

#include "search/noisy/body_pool.h"

typedef struct Joining Joining;

/* The quest's ceiling may fall between steps. */
Joining *joining_new(const Sample *sample, const Quest *quest, const Bodies *parts, Stock *rules);
void joining_free(Joining *joining);
/* Adds to the stock, and returns the steps taken. */
long joining_step(Joining *joining);
bool joining_finished(const Joining *joining);
/* Whether a strict search left out a rule because Prolog cannot run it. */
bool joining_doubtful(const Joining *joining);

#endif
