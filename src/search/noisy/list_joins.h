/* Listing every join of some parts that a program under the cutoff may need. */
#ifndef LAKATOS_SEARCH_NOISY_LIST_JOINS_H
#define LAKATOS_SEARCH_NOISY_LIST_JOINS_H

#include "search/noisy/body_pool.h"

typedef struct JoinLister JoinLister;

/* The ceiling may fall between steps. */
JoinLister *join_lister_new(const Sample *sample, const Cutoff *cutoff, const Bodies *parts,
                            BodyPool *rules);
void join_lister_free(JoinLister *lister);
/* Adds to the pool, and returns the steps taken. */
long join_lister_step(JoinLister *lister);
bool join_lister_finished(const JoinLister *lister);
/* Whether a strict search left out a rule because Prolog cannot run it. */
bool join_lister_doubtful(const JoinLister *lister);

#endif
