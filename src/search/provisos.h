/* What a finished search left out, and so what its proof must say, or why there is none. */
#ifndef LAKATOS_SEARCH_PROVISOS_H
#define LAKATOS_SEARCH_PROVISOS_H

#include "search/search.h"

void search_qualify_proof(Search *search);

#endif
