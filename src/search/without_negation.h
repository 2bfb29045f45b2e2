/* Negation doubles the literals, which can hide a long program that does not need it. So the
 * strategies also run as they would without it, in stages of their own (strategy.h). */
#ifndef LAKATOS_SEARCH_WITHOUT_NEGATION_H
#define LAKATOS_SEARCH_WITHOUT_NEGATION_H

#include "search/narrower_search.h"

/* Adds nothing unless the task allows negation. These searches prove nothing. */
void without_negation_add(Scheduler *scheduler, AddStrategies add_strategies);

#endif
