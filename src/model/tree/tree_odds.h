/* The calibration of a model that is a tree. */
#ifndef LAKATOS_MODEL_TREE_TREE_ODDS_H
#define LAKATOS_MODEL_TREE_TREE_ODDS_H

#include "model/calibration.h"
#include "model/tree/tree_model.h"

/* Some rows of an evaluated table, and their classes of one target. */
typedef struct {
  const Coverage *coverage;
  const Word *chosen;
  const double *weights; /* may be NULL */
  const Column *column;
  const int *classes; /* by the column's codes */
} LabelledRows;

/* Fills a new calibration's amounts for the target's classes. */
void count_tree_odds(const LabelledRows *rows, Model *model, const ModelTree *tree,
                     const ModelTarget *target);

#endif
