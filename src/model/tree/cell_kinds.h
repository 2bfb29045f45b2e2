/* The tests of a model divide each column's cells into kinds, within which no test can tell cells
 * apart. So what is known of a row is a set of kinds for each column, and a test is a set too. */
#ifndef LAKATOS_MODEL_TREE_CELL_KINDS_H
#define LAKATOS_MODEL_TREE_CELL_KINDS_H

#include "model/model.h"

typedef struct {
  Condition test;      /* not negated */
  size_t first, words; /* the place of its column's kinds within a set of all columns' */
  Word *passing;
} KindTest;

typedef struct {
  size_t words;
  Word *all;
  VEC(KindTest) tests; /* each distinct one, once */
  Arena arena;
} KindsOfCell;

/* A kind may be one that no real cell has, which costs a tree only a needless test. */
KindsOfCell cell_kinds_new(const Model *model);
void cell_kinds_free(KindsOfCell *kinds);
/* The index of a condition's test. */
size_t cell_kinds_find(const KindsOfCell *kinds, Condition condition);

#endif
