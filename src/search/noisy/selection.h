/* Choosing the cheapest set of rules, exactly. */
#ifndef LAKATOS_SEARCH_NOISY_SELECTION_H
#define LAKATOS_SEARCH_NOISY_SELECTION_H

#include "search/noisy/body.h"

typedef struct Selection Selection;
typedef VEC(Bodies) Choices;

/* The rules must stay in place. The ceiling may fall between steps, and should fall to
 * each choice found unless ties are wanted. */
Selection *selection_new(const Sample *sample, const Cutoff *cutoff, const Bodies *rules);
void selection_free(Selection *selection);
/* Appends sets of rules that cost less than the ceiling, and returns the steps taken. */
long selection_step(Selection *selection, Choices *found);
bool selection_finished(const Selection *selection);
/* No set of the rules that is under the ceiling costs less. */
Price selection_bound(const Selection *selection);

#endif
