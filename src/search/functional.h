/* --functional-test: only programs for which the background's non_functional/1 holds on no
 * positive count. */
#ifndef LAKATOS_SEARCH_FUNCTIONAL_H
#define LAKATOS_SEARCH_FUNCTIONAL_H

#include "search/search.h"

/* Runs the strategies until they end on a program that passes. Adds to the task's negatives. */
void search_functional(Search *search, void (*run_strategies)(Search *search));
/* Whether a solution passes; if so, its score is put back in terms of the task's own examples. */
bool functional_passes(Search *search, Solution *solution);
/* The same, but a failure also makes the strategies start again, with its cause as a negative. */
bool functional_admits(Search *search, Solution *solution);

#endif
