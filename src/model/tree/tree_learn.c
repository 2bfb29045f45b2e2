/* A tree is as good as it is short to describe, together with the responses at its leaves. That
 * prunes it, and also judges splits: each of a node's few best is tried with a whole greedy tree
 * below it, so a test that only pays together with later ones can win. */
#include "model/tree/splits.h"

#include <math.h>

enum { MOST_SPLITS_TRIED = 12, DEEPEST = 60 };
/* In steps, at an effort of 1. */
static const double USUAL_WORK = 2e9;
static const double NODE_BITS = 1;

typedef struct {
  double naming_rate;   /* many trees mean the same, so a test pays this share of its bits */
  double parent_weight; /* a parent's estimates count as this many examples in each child */
} TreePrior;

/* Chosen on rows held out of training tables. Several responses are seldom independent, and most
 * splits matter to few of them, so they need more evidence. */
static const TreePrior FOR_ONE = {0.8, 3}, FOR_SEVERAL = {1.5, 12};

typedef struct {
  Run *run;
  TestSource *source;
  const Response *responses;
  size_t count;
  TreePrior prior;
  SplitFinder splitter;
  double *centres, *spreads; /* of each number */
  Tree *tree;
  SignedTests path;
  /* By depth, from that above the root: the estimates, and then each number's variance. */
  double *priors;
  double *sums;
} TreeLearner;

typedef enum { GREEDY, CAREFUL } TreeGrowth;

static double example_weight(const Response *response, size_t example) {
  return isnan(response->values[example]) ? 0 : response->weights ? response->weights[example] : 1;
}

static void measure_number(TreeLearner *learner, size_t index) {
  const Response *response = &learner->responses[index];
  double total = 0, mean = 0, squares = 0;
  for (size_t example = 0; example < learner->source->examples; example++) {
    double weight = example_weight(response, example), offset = response->values[example] - mean;
    if (weight > 0) {
      mean += offset * weight / (total += weight);
      squares += weight * offset * (response->values[example] - mean);
    }
  }
  learner->centres[index] = mean;
  learner->spreads[index] = squares > 0 ? sqrt(squares / total) : 1;
}

static ResponseTerm *list_terms(TreeLearner *learner, Numbers *known) {
  ResponseTerm *terms = NEW(ResponseTerm, learner->source->examples * learner->count);
  for (size_t r = 0; r < learner->count; r++)
    if (!learner->responses[r].classes)
      measure_number(learner, r);
  ResponseTerm *term = terms;
  for (uint32_t example = 0; example < learner->source->examples; example++) {
    double total = 0;
    for (size_t r = 0, first = 0; r < learner->count; r++, term++) {
      const Response *response = &learner->responses[r];
      double weight = example_weight(response, example), value = response->values[example];
      *term = (ResponseTerm){(uint32_t)first, (float)weight, (float)weight};
      if (weight > 0 && response->classes)
        term->estimate += (uint32_t)value;
      else if (weight > 0)
        term->amount *= (float)((value - learner->centres[r]) / learner->spreads[r]);
      first += response_width(response);
      total += weight;
    }
    if (total > 0)
      VEC_PUSH(*known, example);
  }
  return terms;
}

static double log_gamma(double x) {
  int sign;
  return lgamma_r(x, &sign);
}

/* The Dirichlet-multinomial code, in nats. */
static double code_classes(double parent_weight, const double *counts, size_t classes,
                           double weight, const double *prior, double *shares) {
  double length = log_gamma(weight + parent_weight) - log_gamma(parent_weight);
  for (size_t c = 0; c < classes; c++) {
    double assumed = parent_weight * prior[c];
    if (counts[c] > 0)
      length -= log_gamma(counts[c] + assumed) - log_gamma(assumed);
    shares[c] = fmax(1e-9, (counts[c] + assumed) / (weight + parent_weight));
  }
  return length;
}

/* A normal code, in nats. The parent's variance includes the gap between its children, so a child
 * of some size that varies far less is hardly drawn towards that variance, or that mean. */
static double code_number(double parent_weight, double sum, double squares, double weight,
                          double parent_mean, double parent_variance, double *mean,
                          double *variance) {
  static const double ENOUGH_ROWS = 8, LEAST_SHARE = 1e-4;
  double error = weight > 0 ? fmax(0, squares - sum * sum / weight) : 0, assumed = parent_variance;
  if (weight >= ENOUGH_ROWS)
    assumed = fmin(assumed, fmax(LEAST_SHARE * assumed, 1.5 * error / weight));
  *variance =
      fmax(1e-12, (error + parent_weight * assumed) / (fmax(0, weight - 1) + parent_weight));
  double pull = parent_weight * fmin(1, *variance / parent_variance);
  *mean = (sum + pull * parent_mean) / (weight + pull);
  return weight / 2 * log(*variance) + log1p(weight / parent_weight) / 2;
}

/* Sets the estimates at the present depth, and returns the bits of the responses as a leaf. */
static double leaf_bits(TreeLearner *learner, NodeExamples examples, double *weight) {
  size_t width = learner->tree->width, count = learner->count;
  double *prior = learner->priors + learner->path.count * (width + count),
         *own = prior + width + count;
  double *amounts = memset(learner->sums, 0, (width + 2 * count) * sizeof(double));
  double *weights = amounts + width, *squares = weights + count, length = 0;
  for (size_t i = 0; i < examples.count; i++)
    for (size_t r = 0; r < count; r++) {
      ResponseTerm term = learner->splitter.terms[examples.items[i] * count + r];
      amounts[term.estimate] += term.amount;
      weights[r] += term.weight;
      squares[r] += term.weight > 0 ? (double)term.amount * term.amount / term.weight : 0;
    }
  *weight = 0;
  for (size_t r = 0, first = 0; r < count; first += response_width(&learner->responses[r++])) {
    *weight = fmax(*weight, weights[r]);
    if (learner->responses[r].classes) {
      length += code_classes(learner->prior.parent_weight, amounts + first,
                             learner->responses[r].classes, weights[r], prior + first, own + first);
      continue;
    }
    length += code_number(learner->prior.parent_weight, amounts[first], squares[r], weights[r],
                          prior[first], prior[width + r], &own[first], &own[width + r]);
  }
  return length / M_LN2;
}

static const double *present_estimates(const TreeLearner *learner) {
  return learner->priors + (learner->path.count + 1) * (learner->tree->width + learner->count);
}

/* Asks for tests that suit what the node gets wrong of the first response. */
static void request_tests(TreeLearner *learner, NodeExamples examples) {
  TestSource *source = learner->source;
  Word *among = NEW(Word, source->words);
  double *residuals = NEW(double, 2 * source->examples), *weights = residuals + source->examples;
  for (size_t i = 0; i < examples.count; i++) {
    size_t example = examples.items[i];
    ResponseTerm term = learner->splitter.terms[example * learner->count];
    bitset_add(among, example);
    weights[example] = term.weight;
    residuals[example] =
        (term.estimate ? 0 : term.amount) - term.weight * *present_estimates(learner);
  }
  source->grow(source,
               &(TestRequest){among, residuals, weights, learner->path.items, learner->path.count});
  free(among);
  free(residuals);
}

static void truncate_tree(Tree *tree, size_t nodes) {
  tree->nodes.count = nodes;
  tree->estimates.count = tree->amounts.count = nodes * tree->width;
}

static double grow(TreeLearner *learner, NodeExamples examples, TreeGrowth growth, size_t breadth,
                   double *as_leaf);

/* Gives the node this test and the trees below it, and returns their bits. */
static double split_node(TreeLearner *learner, size_t node, NodeExamples examples, uint32_t test,
                         TreeGrowth growth, size_t breadth, double as_leaf) {
  const Test *about = &learner->source->tests.items[test];
  size_t failing = 0;
  for (size_t i = 0; i < examples.count; i++)
    if (!bitset_has(about->holds, examples.items[i])) {
      uint32_t example = examples.items[i];
      examples.items[i] = examples.items[failing];
      examples.items[failing++] = example;
    }
  NodeExamples sides[] = {{examples.items, failing},
                          {examples.items + failing, examples.count - failing}};
  double bits = learner->prior.naming_rate * about->bits + NODE_BITS, saving = as_leaf - bits,
         side_as_leaf;
  truncate_tree(learner->tree, node + 1);
  for (int holds = 1; holds >= 0; holds--) {
    learner->tree->nodes.items[node].children[holds] = (uint32_t)learner->tree->nodes.count;
    VEC_PUSH(learner->path, signed_test(test, !holds));
    bits += grow(learner, sides[holds], growth, breadth, &side_as_leaf);
    learner->path.count--;
    saving -= side_as_leaf;
  }
  learner->tree->nodes.items[node].test = test;
  learner->tree->nodes.items[node].saving = saving;
  return bits;
}

static uint32_t choose_test(TreeLearner *learner, size_t node, NodeExamples examples,
                            size_t breadth) {
  Splits splits = {0};
  find_splits(&learner->splitter, examples, &learner->path, breadth, &splits);
  uint32_t best = splits.count ? splits.items->test : NO_TEST;
  double least = INFINITY;
  for (size_t i = 0; splits.count > 1 && i < splits.count; i++) {
    double bits = split_node(learner, node, examples, splits.items[i].test, GREEDY, 1, 0);
    best = bits < least ? splits.items[i].test : best;
    least = fmin(least, bits);
  }
  VEC_FREE(splits);
  return best;
}

/* No split can save more than all the bits of the classes. Those of a number have no such floor. */
static bool may_gain(const TreeLearner *learner, NodeExamples examples, double as_leaf) {
  long deepest = learner->run->options.max_body ? learner->run->options.max_body : DEEPEST;
  bool mixed = false;
  const ResponseTerm *terms = learner->splitter.terms,
                     *first = terms + *examples.items * learner->count;
  for (size_t r = 0; r < learner->count; r++)
    for (size_t i = 1; !mixed && i < examples.count; i++) {
      const ResponseTerm *term = terms + examples.items[i] * learner->count + r;
      mixed = term->estimate != first[r].estimate || !term->weight != !first[r].weight ||
              (!learner->responses[r].classes &&
               term->amount * first[r].weight != first[r].amount * term->weight);
    }
  return mixed && (as_leaf > 2 * NODE_BITS || !learner->responses->classes) &&
         (long)learner->path.count < deepest && !run_stopped(learner->run);
}

/* Appends the pruned tree for the examples, and returns its bits. */
static double grow(TreeLearner *learner, NodeExamples examples, TreeGrowth growth, size_t breadth,
                   double *as_leaf) {
  Tree *tree = learner->tree;
  size_t node = tree->nodes.count;
  DecisionNode leaf = {.test = NO_TEST};
  *as_leaf = leaf_bits(learner, examples, &leaf.weight);
  VEC_PUSH(tree->nodes, leaf);
  VEC_APPEND(tree->estimates, present_estimates(learner), tree->width);
  VEC_APPEND(tree->amounts, learner->sums, tree->width);
  if (!examples.count || !may_gain(learner, examples, *as_leaf))
    return *as_leaf;
  if (learner->source->grow && (growth == CAREFUL || !node))
    request_tests(learner, examples);
  uint32_t test = choose_test(learner, node, examples, breadth);
  double bits = test == NO_TEST
                    ? INFINITY
                    : split_node(learner, node, examples, test, growth, breadth, *as_leaf);
  if (bits < *as_leaf)
    return bits;
  truncate_tree(tree, node + 1);
  tree->nodes.items[node] = leaf;
  return *as_leaf;
}

static void start_priors(TreeLearner *learner, size_t width) {
  learner->priors = NEW(double, (DEEPEST + 2) * (width + learner->count));
  learner->sums = NEW(double, width + 2 * learner->count);
  for (size_t r = 0, first = 0; r < learner->count;
       first += response_width(&learner->responses[r++])) {
    for (size_t c = 0; c < learner->responses[r].classes; c++)
      learner->priors[first + c] = 1 / (double)learner->responses[r].classes;
    learner->priors[width + r] = 1;
  }
}

static void restore_units(const TreeLearner *learner, Tree *tree) {
  for (size_t r = 0, first = 0; r < learner->count;
       first += response_width(&learner->responses[r++]))
    for (size_t at = first; !learner->responses[r].classes && at < tree->estimates.count;
         at += tree->width)
      tree->estimates.items[at] =
          learner->centres[r] + learner->spreads[r] * tree->estimates.items[at];
}

/* Trying a split costs a greedy tree, at each of about this many levels. */
static size_t affordable_breadth(const TreeLearner *learner, size_t examples, double share) {
  double levels = fmax(1, log2((double)examples + 1));
  double splits = share * USUAL_WORK * learner->run->options.effort /
                  (double)(learner->splitter.work + 1) / levels;
  return (size_t)fmax(1, fmin(splits, MOST_SPLITS_TRIED * fmax(1, learner->run->options.effort)));
}

void tree_learn(Run *run, TestSource *source, const Response *responses, size_t count, double share,
                Tree *tree) {
  TreeLearner learner = {run,         source, responses, count, .centres = NEW(double, 2 * count),
                         .tree = tree};
  learner.prior = count > 1 ? FOR_SEVERAL : FOR_ONE;
  learner.spreads = learner.centres + count;
  *tree = (Tree){0};
  for (size_t r = 0; r < count; r++)
    tree->width += response_width(&responses[r]);
  Numbers known = {0};
  splitter_init(&learner.splitter, run, source, list_terms(&learner, &known), count, tree->width);
  start_priors(&learner, tree->width);
  NodeExamples all = {known.items, known.count};
  double as_leaf, bits = grow(&learner, all, GREEDY, 1, &as_leaf);
  size_t breadth = affordable_breadth(&learner, known.count, share);
  Tree other = {.width = tree->width};
  learner.tree = &other;
  if ((breadth > 1 || source->grow) && grow(&learner, all, CAREFUL, breadth, &as_leaf) < bits) {
    Tree greedy = *tree;
    *tree = other;
    other = greedy;
  }
  restore_units(&learner, tree);
  tree_free(&other);
  free(learner.splitter.terms);
  splitter_free(&learner.splitter);
  free(learner.centres);
  free(learner.priors);
  free(learner.sums);
  VEC_FREE(learner.path);
  VEC_FREE(known);
}
