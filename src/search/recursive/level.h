/* The search of all programs up to one size, on the parallel driver. */
#ifndef LAKATOS_SEARCH_RECURSIVE_LEVEL_H
#define LAKATOS_SEARCH_RECURSIVE_LEVEL_H

#include "eval/tabling.h"
#include "search/recursive/minimal_rules.h"
#include "search/recursive/recursive.h"

/* An example, ready to prove. */
typedef struct {
  uint32_t head, weight;
  uint32_t number; /* in the task's order, with every positive first */
  Term atom;
  const Term *args;
  RunLimits limits;
  Price price; /* of getting it wrong */
} Goal;

typedef struct {
  VEC(Goal) all; /* the positives, then the negatives; the smallest of each first */
  size_t positives;
  Word need_rules; /* the targets with a positive that is neither conceded nor in the background */
  Word *conceded;  /* the examples counted as errors from the start, and never tested */
  Price conceded_price;
  Labels *labels; /* of those that are not conceded at the start */
} GoalSet;

GoalSet goals_new(const Search *search);
void goals_concede(GoalSet *goals, size_t index);
void goals_free(GoalSet *goals);

typedef struct {
  ProgramSpace programs;
  const GoalSet *goals;
  const Cost *cost;
  unsigned size, most_size, most_rules;
  bool allows_errors;
  bool few_errors; /* it gives up on a program with many errors, and so proves nothing */
  bool lists;      /* every program below the bound, and not only ever better ones */
  MinimalRules minimal_rules;
  const Drafts *kept; /* if not NULL, every program has these rules as they are */

  struct LevelSearch *search; /* while it is paused */
  bool cut;                   /* a larger size has more to search */
  bool finished;
} Level;

/* It allows no error, and has no minimal rules yet. */
Level level_new(const Search *search, const GoalSet *goals, ProgramSpace programs, unsigned size);
/* Goes on for about `work` steps with programs that cost less than `bound`, and returns the steps
 * taken. The result is the same on any number of threads. */
long level_run(Level *level, long work, Price bound, FoundPrograms *findings);
/* Frees a paused search, if there is one. */
void level_stop(Level *level);

#endif
