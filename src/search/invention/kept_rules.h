/* Rules that were found some other way, in the hands of the search for programs with calls. It
 * judges them by the bias, runs them as Prolog would, and may add to them. */
#ifndef LAKATOS_SEARCH_INVENTION_KEPT_RULES_H
#define LAKATOS_SEARCH_INVENTION_KEPT_RULES_H

#include "search/recursive/level.h"

unsigned drafts_size(const Drafts *drafts);
/* The search for programs that have these rules as they are, and up to `added` more literals. The
 * caller lists the minimal rules, if there are to be any. */
Level level_beside(const Search *search, const Space *space, const GoalSet *goals,
                   const Drafts *kept, unsigned added);
/* Appends the program with its counts, unless it is outside the space or does not run. Returns the
 * steps taken. */
long judge_drafts(const Search *search, const Space *space, const GoalSet *goals,
                  const Drafts *drafts, FoundPrograms *findings);
/* Offers the last of them, and frees them all. */
void offer_findings(Search *search, FoundPrograms *findings);

#endif
