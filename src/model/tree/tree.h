/* A decision tree over a source's tests. */
#ifndef LAKATOS_MODEL_TREE_TREE_H
#define LAKATOS_MODEL_TREE_TREE_H

#include "model/tests.h"
#include "runtime/run.h"

typedef struct {
  uint32_t test;        /* NO_TEST at a leaf */
  uint32_t children[2]; /* where it fails, and where it holds */
  double weight;        /* of the training examples that reach it */
  double saving;        /* the bits that its split alone saves */
} DecisionNode;

/* The root is node 0, and a node comes before its children. */
typedef struct {
  VEC(DecisionNode) nodes;
  /* For each node, `width` estimates: for each response in turn, the share of each of its classes
   * or its mean. They are drawn a little towards the parent's, so no share is 0. */
  size_t width;
  VEC(double) estimates;
  VEC(double) amounts; /* laid out alike: the weight of each class among the node's examples */
} Tree;

static inline const double *tree_estimates(const Tree *tree, size_t node) {
  return tree->estimates.items + node * tree->width;
}
static inline const double *tree_amounts(const Tree *tree, size_t node) {
  return tree->amounts.items + node * tree->width;
}
static inline size_t response_width(const Response *response) { return MAX(response->classes, 1); }

/* Learns from the examples of which some response is known. --max-body bounds the depth. `share` is
 * the part of the usual work that it may use to look ahead. A stopped run gives the best tree so
 * far. */
void tree_learn(Run *run, TestSource *source, const Response *responses, size_t count, double share,
                Tree *tree);
/* The node at which an example ends. */
size_t tree_leaf_of(const Tree *tree, const TestSource *source, size_t example);
size_t tree_leaves(const Tree *tree);
/* Makes leaves of the splits that save least, until there are at most so many. The nodes below them
 * stay in the list, and can no longer be reached. */
void tree_keep_leaves(Tree *tree, size_t most);
void tree_free(Tree *tree);

#endif
