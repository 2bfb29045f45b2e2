/* Programs whose rules call each other: recursion, invention and targets that use other targets,
 * under any cost (docs/search.md). */
#ifndef LAKATOS_SEARCH_RECURSIVE_RECURSIVE_H
#define LAKATOS_SEARCH_RECURSIVE_RECURSIVE_H

#include "search/search.h"

typedef struct RecursiveSearch RecursiveSearch;

/* Whether the task allows any such program. */
bool recursive_possible(const Task *task);
/* This and recursive_step() may add predicates to the database, so no other search may be running.
 * NULL means that the run failed or was stopped. */
RecursiveSearch *recursive_new(Search *search);
void recursive_free(RecursiveSearch *recursive);

/* Searches for a while, offers what beats the search's best, and returns the steps taken: roughly
 * 20 million a second, and 0 once nothing is left to do. Slices grow with the work done so far, and
 * are the same on any number of threads. Programs without calls are left to other searches, and
 * what follows does not speak of them. */
long recursive_step(RecursiveSearch *recursive);
/* Whether the search's best has no error but those that every good program has. */
bool recursive_has_fit(const RecursiveSearch *recursive);
/* Whether no program beats the search's best. If so, this states the proof's limits. */
bool recursive_finished(RecursiveSearch *recursive);
/* No program without errors that is smaller than this beats it. */
unsigned recursive_least_fit(const RecursiveSearch *recursive);
/* No program costs less than this and less than the best. */
Price recursive_lower_bound(const RecursiveSearch *recursive);

typedef VEC(Draft) Drafts;

typedef struct {
  Solution solution;
  Word *proved; /* the positives in the task's order, and then the negatives */
  Drafts drafts;
} Finding;
typedef VEC(Finding) Findings;

/* Appends the programs with calls but no invention, of this size or less, that cost less than
 * `bound`; a program is left out if it has a literal or a rule that changes no example. Returns
 * whether there may be larger ones, and adds the steps taken to `steps`. */
bool recursive_list(RecursiveSearch *recursive, unsigned size, Price bound, Findings *findings,
                    long *steps);
void findings_free(Findings *findings);

#endif
