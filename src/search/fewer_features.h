/* A higher-order predicate multiplies the literals, which can hide a program that passes nothing,
 * and recursion can hide one that only passes. So the strategies also run without each. */
#ifndef LAKATOS_SEARCH_FEWER_FEATURES_H
#define LAKATOS_SEARCH_FEWER_FEATURES_H

#include "search/narrower_search.h"

/* Adds nothing unless the task is higher-order. They come after the scheduler's own strategies,
 * whose weights they match, and prove nothing. */
void fewer_features_add(Scheduler *scheduler, AddStrategies add_strategies);

#endif
