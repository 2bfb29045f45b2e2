/* A forest of randomised trees, never stored: each tree passes all rows down as it grows. */
#include "model/rules/distillation.h"

#include <math.h>

enum { FEWEST_TREES = 32, MOST_TREES = 128, FEWEST_TO_SPLIT = 3, DEEPEST = 24 };
/* For all the goals' forests: their trees, times the rows and the signals drawn at a node. */
static const double MOST_WORK = 1.2e7;

typedef struct {
  const Problem *problem;
  const OutputGoal *goal;
  size_t words, draws, trees;
  Random random;
  Word *sets; /* for each depth: its training rows, their positives, and the unseen rows */
  float *votes;
} Forest;

typedef struct {
  Word *training, *positive, *unseen;
} ForestNode;

static ForestNode node_at(const Forest *forest, size_t depth) {
  Word *sets = forest->sets + depth * (2 * forest->words + forest->problem->words);
  return (ForestNode){sets, sets + forest->words, sets + 2 * forest->words};
}

/* The drawn signal that leaves the least Gini impurity; NULL if none divides the rows. */
static const Word *choose_split(Forest *forest, ForestNode node, double rows, double positives) {
  const Problem *problem = forest->problem;
  const Word *best = NULL;
  double purest = 0;
  for (size_t i = 0; i < forest->draws; i++) {
    Group group = problem->groups.items[random_below(&forest->random, problem->groups.count)];
    const Word *signal =
        problem->signals.items[group.first + random_below(&forest->random, group.count)].rows;
    double held = (double)bitset_count_and(signal, node.training, forest->words);
    if (held == 0 || held == rows)
      continue;
    double hits = (double)bitset_count_and(signal, node.positive, forest->words);
    double purity = hits * hits / held + (positives - hits) * (positives - hits) / (rows - held);
    best = purity > purest ? signal : best;
    purest = fmax(purest, purity);
  }
  return best;
}

static void grow(Forest *forest, size_t depth) {
  ForestNode node = node_at(forest, depth), child = node_at(forest, depth + 1);
  double rows = (double)bitset_count(node.training, forest->words);
  double positives = (double)bitset_count(node.positive, forest->words);
  bool mixed = positives > 0 && positives < rows && rows >= FEWEST_TO_SPLIT && depth < DEEPEST;
  const Word *split = mixed ? choose_split(forest, node, rows, positives) : NULL;
  for (size_t side = 0; split && side < 2; side++) {
    void (*narrow)(Word *, const Word *, const Word *, size_t) = side ? bitset_minus : bitset_and;
    narrow(child.training, node.training, split, forest->words);
    narrow(child.positive, node.positive, split, forest->words);
    narrow(child.unseen, node.unseen, split, forest->problem->words);
    grow(forest, depth + 1);
  }
  if (!split && rows > 0)
    BITSET_EACH (row, node.unseen, forest->problem->words)
      forest->votes[row] += (float)((2 * positives / rows - 1) / (double)forest->trees);
}

/* Each tree sees three quarters of the rows. */
static void grow_tree(Forest *forest) {
  ForestNode root = node_at(forest, 0);
  memset(root.unseen, 0xFF, forest->problem->words * sizeof(Word));
  for (size_t w = 0; w < forest->words; w++) {
    root.unseen[w] = random_next(&forest->random);
    root.unseen[w] &= random_next(&forest->random);
    root.training[w] = forest->goal->judged[w] & ~root.unseen[w];
    root.positive[w] = forest->goal->wanted[w] & ~root.unseen[w];
  }
  grow(forest, 0);
}

float *forest_votes(Run *run, const Problem *problem, const OutputGoal *goal, size_t words,
                    Random random) {
  Forest forest = {problem, goal, words, (size_t)(2 * sqrt((double)problem->groups.count)) + 2,
                   .random = random};
  double affordable =
      MOST_WORK * run->options.effort / (double)(problem->goals.count * goal->count * forest.draws);
  forest.trees = (size_t)fmax(FEWEST_TREES, fmin(MOST_TREES, affordable));
  forest.sets = NEW(Word, (DEEPEST + 2) * (2 * words + problem->words));
  forest.votes = NEW(float, problem->words *WORD_BITS);
  for (size_t tree = 0; tree < forest.trees && !run_stopped(run); tree++)
    grow_tree(&forest);
  free(forest.sets);
  return forest.votes;
}
