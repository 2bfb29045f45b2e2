/* Programs whose invented predicates are tests: each is called with every argument bound, often
 * negated, and may call the next, as in "every house has a path to some well". They are found from
 * bitsets over a sample of the examples (sketch_search.h). This proves nothing. */
#ifndef LAKATOS_SEARCH_INVENTION_NESTED_TESTS_H
#define LAKATOS_SEARCH_INVENTION_NESTED_TESTS_H

#include "search/scheduler.h"

/* Adds nothing unless the scheduler has programs with invention. */
void nested_tests_add(Scheduler *scheduler);

#endif
