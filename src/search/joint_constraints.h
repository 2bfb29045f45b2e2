/* Constraints that rules break only together: Aleph's on false/0, and a bias's across targets. */
#ifndef LAKATOS_SEARCH_JOINT_CONSTRAINTS_H
#define LAKATOS_SEARCH_JOINT_CONSTRAINTS_H

#include "search/restarts.h"

/* Runs `search_once` as often as it takes to find the best program that keeps to them. */
void search_within_constraints(Search *search, SearchOnce search_once);
/* Whether the last search was such a run's only one, so that its ties are those of the task. */
bool search_needs_no_branch(const Search *search);

#endif
