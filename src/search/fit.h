/* The exact search for the smallest program that is complete and consistent. */
#ifndef LAKATOS_SEARCH_FIT_H
#define LAKATOS_SEARCH_FIT_H

#include "search/search.h"

/* Offers each better program, and sets the status if it ends with a proof. */
void search_for_fit(Search *search);

#endif
