/* From the rules that are right at the points to a target's program, counted on all its examples.
 */
#ifndef LAKATOS_SEARCH_FUNCTIONS_FUNCTION_RULES_H
#define LAKATOS_SEARCH_FUNCTIONS_FUNCTION_RULES_H

#include "search/functions/bottom_up.h"
#include "search/search.h"

/* Replaces `solution` with the smallest cover of the points, less the rules that do not pay under
 * the cost, if that is better. If it explains the points and fails elsewhere, some of its errors
 * become points, and the search starts again. */
void function_rules_choose(BottomUp *search, const Cost *cost, Solution *solution);

#endif
