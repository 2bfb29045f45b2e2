/* PRUNE_INLINING. Inventions that are not recursive can be inlined: each call gives way to each of
 * the bodies. That leaves a program without invention that proves the same, and is often smaller,
 * though its rules may break the bias's limits. So once a search without those limits has shown
 * that no such program below some size fits, a wanted program has a recursive invention, or is at
 * least that large when inlined.
 *
 * Both depend only on the program's outline: how many literals each rule has, and how many of them
 * call each invention. Few outlines of a small size qualify, and none below size 6. */
#ifndef LAKATOS_SEARCH_RECURSIVE_INLINING_H
#define LAKATOS_SEARCH_RECURSIVE_INLINING_H

#include "space/space.h"

typedef struct Outlines Outlines;

/* The largest size of program that outlines can be listed for. */
unsigned largest_outline(const Task *task);
/* Those of programs up to `size`, given that none below `least_inlined` fits. Adds to `steps`. */
Outlines *outlines_new(const Task *task, unsigned size, unsigned least_inlined, long *steps);
void outlines_free(Outlines *outlines);
/* The least size of a wanted program that contains these rules; at most one above the outlines'. */
unsigned outlines_least(const Outlines *outlines, const Database *database,
                        const Rule *const *rules, size_t count);
unsigned outlines_size(const Outlines *outlines);

#endif
