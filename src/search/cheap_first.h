/* One expensive predicate must not hide a program that has no need of it. So the strategies also
 * run without the wide predicates, with one literal of those in a rule, and without the predicates
 * whose calls turn out to take most of the work. */
#ifndef LAKATOS_SEARCH_CHEAP_FIRST_H
#define LAKATOS_SEARCH_CHEAP_FIRST_H

#include "search/narrower_search.h"

void cheap_first_add(Scheduler *scheduler, AddStrategies add_strategies);

#endif
