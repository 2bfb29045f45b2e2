/* A bias's constraints across targets, which rules without calls break only together
 * (verify/target_conflicts.h). */
#ifndef LAKATOS_SEARCH_TARGET_CONSTRAINTS_H
#define LAKATOS_SEARCH_TARGET_CONSTRAINTS_H

#include "search/restarts.h"

/* Runs `search_once` as often as it takes to find the best program that keeps to them. */
void search_across_targets(Search *search, SearchOnce search_once);

#endif
