/* The negatives that functional/1 and closed_world/1 imply. There may be billions, or no end of
 * them, so they are described and not listed. */
#ifndef LAKATOS_BIAS_IMPLIED_NEGATIVES_H
#define LAKATOS_BIAS_IMPLIED_NEGATIVES_H

#include "bias/task.h"

/* Rows of terms that agree at some positions are one member. */
typedef struct {
  Mode positions;
  struct kh_row_set_s *rows;
  Arena arena;
} RowSet;

/* Returns whether the row is new. */
bool row_set_add(RowSet *set, const Term *row);
bool row_set_has(const RowSet *set, const Term *row);
void row_set_free(RowSet *set);

typedef struct ImpliedNegatives {
  const Terms *terms;
  Term name;
  uint32_t arity;
  bool functional, closed_world;
  Numbers values[MAX_ARITY]; /* those of each argument's type */
  RowSet typed[MAX_ARITY];   /* the same */
  RowSet listed;             /* the examples, held-out ones included */
  Numbers listed_atoms;
  RowSet asked;   /* if functional, the inputs of the positives, */
  Numbers asking; /* and one positive for each */
  /* Under --folds, a closed world is split too. Only one side of the split counts. */
  uint32_t folds, fold;
  uint64_t seed;
  bool held_out;
} ImpliedNegatives;

/* Reads the declarations, which need the directions. */
bool declare_implied_negatives(Task *task);
void implied_negatives_free(ImpliedNegatives *implied);
bool task_implies_negatives(const Task *task);

/* These are the positives whose other outputs are wrong. */
void implied_set_positives(ImpliedNegatives *implied, const Numbers *atoms);
bool is_implied_negative(const ImpliedNegatives *implied, const Term *args);
/* These two are INFINITY for a functional target. */
double count_implied_negatives(const Task *task);
double count_for_target(const ImpliedNegatives *implied);
double count_closed_world(const ImpliedNegatives *implied);

#endif
