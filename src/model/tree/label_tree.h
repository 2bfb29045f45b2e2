/* One tree for several targets of a table. */
#ifndef LAKATOS_MODEL_TREE_LABEL_TREE_H
#define LAKATOS_MODEL_TREE_LABEL_TREE_H

#include "model/table_tests.h"
#include "model/tree/tree.h"

/* As tree_learn(), but the estimates and amounts may be those of rows that a forest labelled. */
void label_tree_learn(Run *run, TableTests *tests, Tree *tree);

#endif
