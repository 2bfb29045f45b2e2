/* How the work of a depth-first search is likely to be spread over its tree. */
#ifndef LAKATOS_SEARCH_TREE_SHARE_H
#define LAKATOS_SEARCH_TREE_SHARE_H

#include "search/driver_internal.h"

/* The share of the whole tree that lies under a node's branches from `first` up to `end`. The
 * shares of all of a node's branches add up to the node's own. */
double tree_share(const OpenNode *node, size_t first, size_t end);

#endif
