/* The smallest consistent program without recursion, by column generation (docs/search.md). */
#ifndef LAKATOS_SEARCH_FLAT_FLAT_H
#define LAKATOS_SEARCH_FLAT_FLAT_H

#include "search/search.h"

typedef struct FlatSearch FlatSearch;

/* Offers the empty program. */
FlatSearch *flat_new(Search *search, const Space *space);
void flat_free(FlatSearch *flat);
/* Runs one pass for each unfinished target, and offers the program if it improves. */
void flat_step(FlatSearch *flat);
/* Says that another search has a program of this size, with no error that one could avoid. */
void flat_cut_off(FlatSearch *flat, unsigned size);
/* Whether no program without recursion beats the last one offered, or else the cutoff. */
bool flat_finished(const FlatSearch *flat);
/* Whether it has proved that some positive has no consistent rule. */
bool flat_falls_short(const FlatSearch *flat);
/* No program without recursion that fits is smaller. */
long flat_lower_bound(const FlatSearch *flat);

#endif
