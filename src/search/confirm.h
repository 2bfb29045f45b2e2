/* What a search does with the verdict of the independent checker (verify/checker.h). */
#ifndef LAKATOS_SEARCH_CONFIRM_H
#define LAKATOS_SEARCH_CONFIRM_H

#include "search/search.h"

/* Checks the best program and its ties. Rules outside the space are removed, and wrong counts are
 * replaced by SWI-Prolog's. Either comes with a warning, and withdraws any proof. */
void search_confirm(Search *search);
/* The same for a score or a tree, with each of its tests as a rule. No test is removed. */
void search_confirm_model(Search *search, const Program *tests);

#endif
