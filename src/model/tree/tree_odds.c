/* A tree's probabilities are the shares of the classes in a row's leaf, drawn a little towards
 * those of the nodes above. As log-odds, each node adds its difference from its parent. */
#include "model/tree/tree_odds.h"

#include "model/model_scores.h"

/* A parent's shares count as this many rows in each child. */
static const double PARENT_ROWS = 4;

typedef struct {
  const LabelledRows *rows;
  Model *model;
  const ModelTree *tree;
  const ModelTarget *target;
  size_t classes;
} TreeCounting;

/* Fewer than usual where the commonest class, which the node predicts, would not stay likeliest. */
static double prior_rows(const double *counts, const double *prior, size_t classes) {
  static const double MOST_OF_LEAD = 0.9;
  size_t best = 0;
  for (size_t c = 1; c < classes; c++)
    if (counts[c] == counts[best] ? prior[c] > prior[best] : counts[c] > counts[best])
      best = c;
  double rows = PARENT_ROWS;
  for (size_t c = 0; c < classes; c++)
    if (prior[c] > prior[best])
      rows = fmin(rows, MOST_OF_LEAD * (counts[best] - counts[c]) / (prior[c] - prior[best]));
  return rows;
}

/* Sets the shares of a set of rows, and returns the part of them that the prior has. */
static double find_shares(const TreeCounting *counting, const Word *set, const double *prior,
                          double *shares) {
  const LabelledRows *rows = counting->rows;
  double total = 0;
  memset(shares, 0, counting->classes * sizeof *shares);
  BITSET_EACH (row, set, rows->coverage->words) {
    int actual = rows->classes[column_code(rows->column, row)];
    double weight = rows->weights ? rows->weights[row] : 1;
    if (actual != NO_CLASS) {
      shares[actual] += weight;
      total += weight;
    }
  }
  double assumed = counting->model->targets.count > 1
                       ? PARENT_ROWS
                       : prior_rows(shares, prior, counting->classes);
  for (size_t c = 0; c < counting->classes; c++)
    shares[c] = (shares[c] + assumed * prior[c]) / (total + assumed);
  return assumed / (total + assumed);
}

/* The same may be added to every class. So a label's no gets nothing, and otherwise nor does a
 * class that the node lacks, which keeps the file short. */
static void set_amounts(const TreeCounting *counting, size_t index, const double *own,
                        const double *above, double shift) {
  const ModelTarget *target = counting->target;
  if (target->classes.count < counting->classes)
    shift = own[1] / above[1];
  for (size_t c = 0; c < target->classes.count; c++) {
    ClassOdds *odds = &counting->model->calibration->classes[target->classes.items[c]];
    *(index ? odds->rules.items[index - 1].amounts : &odds->base) =
        rounded_odds(log(own[c] / above[c] / shift));
  }
}

/* `given` are the shares that the amounts above this node add up to. */
static void count_node(const TreeCounting *counting, size_t index, const Word *set,
                       const double *prior, const double *given) {
  const ModelNode *node = &counting->tree->nodes.items[index];
  const Coverage *coverage = counting->rows->coverage;
  double *shares = NEW(double, 2 * counting->classes), *own = shares;
  Word *side = NEW(Word, coverage->words + 1);
  double shift = find_shares(counting, set, prior, shares);
  const Word *passing =
      node->children[1]
          ? coverage_of(coverage, counting->tree->nodes.items[node->children[1]].predicate)
          : NULL;
  /* Without a second child, the rows that fail the test end here. */
  if (passing && !node->children[0]) {
    bitset_minus(side, set, passing, coverage->words);
    find_shares(counting, side, shares, own += counting->classes);
  }
  set_amounts(counting, index, own, given, shift);
  for (int holds = 0; holds < 2; holds++)
    if (node->children[holds]) {
      (holds ? bitset_and : bitset_minus)(side, set, passing, coverage->words);
      count_node(counting, node->children[holds], side, shares, own);
    }
  free(side);
  free(shares);
}

void count_tree_odds(const LabelledRows *rows, Model *model, const ModelTree *tree,
                     const ModelTarget *target) {
  size_t classes = target_value_count(model, target);
  double *even = NEW(double, classes);
  for (size_t c = 0; c < classes; c++)
    even[c] = 1 / (double)classes;
  count_node(&(TreeCounting){rows, model, tree, target, classes}, 0, rows->chosen, even, even);
  free(even);
}
