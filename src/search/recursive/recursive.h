/* Programs whose rules call each other: recursion, invention and targets that use other targets,
 * under any cost (docs/search.md). */
#ifndef LAKATOS_SEARCH_RECURSIVE_RECURSIVE_H
#define LAKATOS_SEARCH_RECURSIVE_RECURSIVE_H

#include "search/scheduler.h"

typedef struct RecursiveSearch RecursiveSearch;

/* Adds a strategy for each of the task's parts with calls, and some that prove nothing. They add
 * predicates to the database as they go. */
void recursive_add(Scheduler *scheduler);

/* For recursive_list() alone. NULL means that the run failed or was stopped. */
RecursiveSearch *recursive_new(Search *search);
void recursive_free(RecursiveSearch *recursive);

typedef VEC(Draft) Drafts;

typedef struct {
  Solution solution;
  Word *proved; /* the positives in the task's order, and then the negatives */
  Drafts drafts;
} FoundProgram;
typedef VEC(FoundProgram) FoundPrograms;

/* Appends the programs with calls but no invention, of this size or less, that cost less than
 * `bound`; a program is left out if it has a literal or a rule that changes no example. Returns
 * whether there may be larger ones, and adds the steps taken to `steps`. */
bool recursive_list(RecursiveSearch *recursive, unsigned size, Price bound, FoundPrograms *findings,
                    long *steps);
void found_program_free(FoundProgram *finding);
void found_programs_free(FoundPrograms *findings);

#endif
