/* A background rule that calls a target would see the learned rules, but the search runs the
 * background as it was loaded. */
#ifndef LAKATOS_SEARCH_TARGET_CALLERS_H
#define LAKATOS_SEARCH_TARGET_CALLERS_H

#include "search/search.h"

/* Withdraws a proof that such a rule puts in doubt. */
void search_doubt_target_callers(Search *search);

#endif
