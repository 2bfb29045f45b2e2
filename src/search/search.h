/* What every strategy shares: the task, and the best program so far. */
#ifndef LAKATOS_SEARCH_SEARCH_H
#define LAKATOS_SEARCH_SEARCH_H

#include "space/space.h"

typedef struct {
  long tp, fn, tn, fp;
} Confusion;

typedef struct {
  Program program;
  Confusion score;
} Solution;

typedef enum { UNFINISHED, OPTIMAL, NO_SOLUTION } SearchStatus;

typedef struct Search {
  Run *run;
  Task *task;
  Database *database;
  Solution best;
  long lower_bound; /* on the size of a program that fits */
  SearchStatus status;
  Text proviso; /* the limits that a proof is relative to, if any beyond the bias */
  /* Called when `best` improves, and at the end. */
  void (*report)(const struct Search *search);
} Search;

/* Learns the task's program. Free the search afterwards. */
void search_run(Search *search, Task *task, void (*report)(const Search *search));
void search_free(Search *search);

/* Takes the solution, and keeps it if it has fewer errors than the best, or as few and is smaller.
 * Adds the declarations that the targets need. */
void search_offer(Search *search, Solution solution);
void search_bound(Search *search, long lower_bound);

static inline long confusion_errors(Confusion score) { return score.fn + score.fp; }

#endif
