/* Body predicates whose rules in the background call a target, and so see the learned rules. Such a
 * literal is a call: tabling runs its clauses, as if the targets were passed to it
 * (eval/passing.h).
 */
#ifndef LAKATOS_SEARCH_TARGET_CALLERS_H
#define LAKATOS_SEARCH_TARGET_CALLERS_H

#include "search/search.h"

/* Lists in the task those that can be run so. The others run as the background was loaded. */
void search_find_target_callers(Search *search);
/* Withdraws a proof that the others put in doubt. */
void search_doubt_target_callers(Search *search);

#endif
