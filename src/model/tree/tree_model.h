/* A decision tree as a table model.
 *
 * Each node below the root is a concept of one rule. The first child holds where its parent and a
 * test do, and the second where its parent does and the first does not. A class has a rule for each
 * node that sets it, and a number gets its points from a rule for each leaf. So a tree needs no
 * format of its own, and any model of this shape is one. */
#ifndef LAKATOS_MODEL_TREE_TREE_MODEL_H
#define LAKATOS_MODEL_TREE_TREE_MODEL_H

#include "model/points.h"

#define NO_ANSWER UINT32_MAX

typedef struct {
  Condition test;
  /* Where the test fails, and where it holds. 0 at a leaf, and for a child that sets nothing. */
  uint32_t children[2];
  uint32_t predicate; /* its concept; not for the root */
} ModelNode;

/* The root is node 0, and a node comes before its children. */
typedef struct {
  VEC(ModelNode) nodes;
  Numbers answers;    /* by node, then by target: the class that it sets, or NO_ANSWER */
  VEC(double) values; /* in the same order: the number that it gives a numeric target, or NaN */
} ModelTree;

/* Appends a leaf that sets nothing, and returns its index. */
uint32_t model_tree_add_node(const Model *model, ModelTree *tree);
/* Adds the rules to a model that has its classes, and arranges it. Every leaf must have its
 * answers. With several targets, each is set by the highest node whose leaves agree on it. */
void model_add_tree(Model *model, ModelTree *tree);
/* False, with nothing to free, if the model is not a tree of at least one test. */
bool model_as_tree(const Model *model, ModelTree *tree);
void model_tree_free(ModelTree *tree);

static inline uint32_t *node_answers(const Model *model, const ModelTree *tree, size_t node) {
  return tree->answers.items + node * model->targets.count;
}

static inline double *node_values(const Model *model, const ModelTree *tree, size_t node) {
  return tree->values.items + node * model->targets.count;
}

/* tree_text.c */
/* {test, sets, rows, right, children}, each in words, where `test` leads from the parent. */
json_t *model_tree_json(const Model *model, const ModelTree *tree);
/* A line for each node, indented under its parent. */
void write_tree_outline(Text *text, const json_t *node);
/* The conditions that hold on the way to a row's leaf. */
Conditions tree_path(const Coverage *coverage, const ModelTree *tree, size_t row);

#endif
