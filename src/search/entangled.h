/* A background rule that calls a target would see the learned rules, but the search runs the
 * background as it was loaded. */
#ifndef LAKATOS_SEARCH_ENTANGLED_H
#define LAKATOS_SEARCH_ENTANGLED_H

#include "search/search.h"

/* Where there is such a rule, withdraws any proof. */
void search_doubt_if_entangled(Search *search);

#endif
