/* PRUNE_NEEDLESS. An invented predicate that only renames a literal, or whose declaration is more
 * general than its calls need, has an equivalent program that is smaller, or has fewer variables,
 * or fewer outputs. So a wanted program has neither, and a partial one that does must gain
 * literals. */
#ifndef LAKATOS_SEARCH_RECURSIVE_NEEDLESS_INVENTIONS_H
#define LAKATOS_SEARCH_RECURSIVE_NEEDLESS_INVENTIONS_H

#include "space/call_graph.h"

/* Whether the bias allows a program whenever it allows the same one with an invention rewritten. */
bool inventions_may_be_rewritten(const Space *space);

/* The least size of the rules of an invented predicate that has none yet. */
unsigned least_definition(const Space *space, const CallGraph *graph, size_t head);
/* The literals that the program must gain besides those. `calls_to_come` says that some other rule
 * that it needs could call an invention. */
unsigned literals_to_justify(const Space *space, const CallGraph *graph, const Rule *const *rules,
                             size_t count, bool calls_to_come);

#endif
