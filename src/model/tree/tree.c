#include "model/tree/tree.h"

#include <math.h>

/* Of a subtree: its leaves, what its splits save, and the split that saves least for each leaf,
 * of those that would lose no more than the spare leaves. */
typedef struct {
  size_t leaves, weakest;
  double saving, least_rate;
} SubtreeWorth;

static SubtreeWorth weigh(const Tree *tree, size_t index, size_t spare) {
  const DecisionNode *node = &tree->nodes.items[index];
  if (node->test == NO_TEST)
    return (SubtreeWorth){1, index, 0, INFINITY};
  SubtreeWorth no = weigh(tree, node->children[0], spare),
               yes = weigh(tree, node->children[1], spare);
  SubtreeWorth worth = no.least_rate < yes.least_rate ? no : yes;
  worth.leaves = no.leaves + yes.leaves;
  worth.saving = no.saving + yes.saving + node->saving;
  double rate = worth.saving / (double)(worth.leaves - 1);
  if (rate < worth.least_rate && worth.leaves <= spare + 1) {
    worth.least_rate = rate;
    worth.weakest = index;
  }
  return worth;
}

size_t tree_leaf_of(const Tree *tree, const TestSource *source, size_t example) {
  const DecisionNode *nodes = tree->nodes.items;
  size_t at = 0;
  while (nodes[at].test != NO_TEST)
    at = nodes[at].children[test_passes(source, signed_test(nodes[at].test, false), example)];
  return at;
}

size_t tree_leaves(const Tree *tree) { return weigh(tree, 0, 0).leaves; }

/* Weakest-link pruning, as in CART. */
void tree_keep_leaves(Tree *tree, size_t most) {
  for (size_t leaves; (leaves = tree_leaves(tree)) > MAX(most, 1);)
    tree->nodes.items[weigh(tree, 0, leaves - MAX(most, 1)).weakest].test = NO_TEST;
}

void tree_free(Tree *tree) {
  VEC_FREE(tree->nodes);
  VEC_FREE(tree->estimates);
  VEC_FREE(tree->amounts);
}
