/* Recursive programs as parts of big rules. Each becomes an invented predicate. */
#ifndef LAKATOS_SEARCH_JOIN_HELPERS_H
#define LAKATOS_SEARCH_JOIN_HELPERS_H

#include "search/noisy/body_pool.h"

typedef struct Helpers Helpers;

/* Whether the task and its options call for them. */
bool helpers_wanted(const Task *task);
/* NULL means that the run failed or was stopped. The sample must outlive the result. */
Helpers *helpers_new(const Sample *sample);
void helpers_free(Helpers *helpers);
/* Stocks the programs of one more size. Returns the steps taken, or 0 if there are no more. */
long helpers_step(Helpers *helpers, BodyPool *parts);

#endif
