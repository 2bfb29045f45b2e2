/* Recursive programs as parts of big rules. Each becomes an invented predicate. */
#ifndef LAKATOS_SEARCH_JOIN_RECURSIVE_PARTS_H
#define LAKATOS_SEARCH_JOIN_RECURSIVE_PARTS_H

#include "search/noisy/noisy.h"

/* Adds the strategy for programs with both calls and joins, if the task allows any. It lists
 * recursive parts for `noisy` to join. */
void recursive_parts_add(Scheduler *scheduler, NoisySearch *noisy);

#endif
