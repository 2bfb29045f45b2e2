/* Sequential covering with recursion. A program of four recursive rules is beyond the search by
 * size, though each rule is easy to find beside the others. So this keeps the rules that it has,
 * and adds the short one that proves most. Once they fit, it takes out one or two at a time, and
 * looks for something smaller in their place. It proves nothing. */
#ifndef LAKATOS_SEARCH_RECURSIVE_RULE_BY_RULE_H
#define LAKATOS_SEARCH_RECURSIVE_RULE_BY_RULE_H

#include "search/scheduler.h"

/* Adds the strategy, if rules may call each other and a program must fit. */
void rule_by_rule_add(Scheduler *scheduler);

#endif
