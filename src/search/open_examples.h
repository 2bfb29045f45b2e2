/* Learning from examples that hold `_`. */
#ifndef LAKATOS_SEARCH_OPEN_EXAMPLES_H
#define LAKATOS_SEARCH_OPEN_EXAMPLES_H

#include "search/restarts.h"

/* Runs `search_once`, and again as such examples require. Withdraws a proof that they spoil. */
void search_with_open_examples(Search *search, SearchOnce search_once);

#endif
