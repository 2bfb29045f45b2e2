/* Decision trees for tables. */
#ifndef LAKATOS_MODEL_TREE_TABLE_TREE_H
#define LAKATOS_MODEL_TREE_TABLE_TREE_H

#include "model/dataset.h"

/* Fills the empty model from the `training` rows. A stopped run gives the best so far. False if the
 * options cannot be met, which fails the run. */
bool induce_tree(Run *run, const Dataset *dataset, const Word *training, Model *model);
/* derive_tree.c: replaces the rules by a small tree that predicts the same for every row.
 * Sets `smallest` if the search was exhaustive. False after failing the run, or
 * if it stops before there is a tree. */
bool derive_tree(Run *run, const char *path, Model *model, bool *smallest);

#endif
