/* Recursive programs that apply an invented helper, which may be recursive too, to each element of
 * a list. Such a program has 15 literals or more, but its halves can be learned apart: the target's
 * rules from the shape of the examples (list_schemes.h), and then the helper's rules beneath them,
 * one size after another. Where a higher-order predicate does the recursion, the first half is one
 * literal. This proves nothing. */
#ifndef LAKATOS_SEARCH_INVENTION_ELEMENT_HELPERS_H
#define LAKATOS_SEARCH_INVENTION_ELEMENT_HELPERS_H

#include "search/scheduler.h"

/* Adds a strategy for each scheme that the examples are consistent with. */
void element_helpers_add(Scheduler *scheduler);

#endif
