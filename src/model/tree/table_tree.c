#include "model/tree/table_tree.h"

#include "model/tree/label_tree.h"
#include "model/tree/tree_model.h"

/* The model lists the classes by their values, and a yes before its no. */
static void add_classes(const TableTests *tests, Model *model) {
  for (size_t t = 0; t < tests->dataset->targets.count; t++) {
    const TargetClasses *about = &tests->targets[t];
    if (!about->classes.count)
      model_add_number(model, about->column->name);
    for (size_t place = 0; place < (about->is_label ? 1 : about->classes.count); place++)
      VEC_EACH (class, about->classes)
        if (class->place == place)
          model_class(model, about->column->name, class->value);
  }
}

/* A tie goes to the class that the nodes above favour, and then to the later. */
static uint32_t commonest(const TableTests *tests, const Model *model, size_t target,
                          const double *amounts, const double *shares) {
  size_t best = 0;
  for (size_t i = 1; i < tests->responses[target].classes; i++)
    if (amounts[i] == amounts[best] ? shares[i] >= shares[best] : amounts[i] > amounts[best])
      best = i;
  size_t place = table_class(tests, target, best)->place;
  const Numbers *classes = &model->targets.items[target].classes;
  return place < classes->count ? classes->items[place] : NO_ANSWER;
}

/* To about a thousandth of the range of the numbers, and to at least four digits, since an outlier
 * widens the range. */
static double rounded_mean(const Response *response, size_t rows, double mean) {
  double least = mean, most = mean;
  for (size_t row = 0; row < rows; row += 1 + rows / 1000) {
    least = fmin(least, response->values[row]);
    most = fmax(most, response->values[row]);
  }
  double more_digits = floor(log10(fabs(mean))) - floor(log10(most - least));
  char *text = format_string("%.*e", 3 + (int)fmin(11, fmax(0, more_digits)), mean);
  double rounded = strtod(text, NULL);
  free(text);
  return rounded;
}

static uint32_t copy_node(const TableTests *tests, const Tree *tree, size_t index,
                          const Model *model, ModelTree *copy) {
  const DecisionNode *node = &tree->nodes.items[index];
  uint32_t own = model_tree_add_node(model, copy);
  const double *shares = tree_estimates(tree, index), *amounts = shares;
  /* Splits made for one target leave few rows to judge another by, so several keep the shares. */
  if (model->targets.count == 1)
    amounts = tree_amounts(tree, index);
  for (size_t t = 0, at = 0; t < model->targets.count; at += response_width(&tests->responses[t++]))
    if (tests->responses[t].classes)
      node_answers(model, copy, own)[t] = commonest(tests, model, t, amounts + at, shares + at);
    else
      node_values(model, copy, own)[t] =
          rounded_mean(&tests->responses[t], tests->source.examples, shares[at]);
  for (int holds = 1; node->test != NO_TEST && holds >= 0; holds--) {
    uint32_t child = copy_node(tests, tree, node->children[holds], model, copy);
    copy->nodes.items[own].children[holds] = child;
    copy->nodes.items[own].test = table_test_condition(tests, signed_test(node->test, false));
  }
  return own;
}

static void write_rules(const TableTests *tests, const Tree *tree, Model *model) {
  ModelTree copy = {0};
  add_classes(tests, model);
  copy_node(tests, tree, 0, model, &copy);
  model_add_tree(model, &copy);
  model_tree_free(&copy);
}

/* The share of the tree's rules or literals that the options allow; 1 or more if they allow all. */
static double allowed_share(const Options *options, const TableTests *tests, const Tree *tree) {
  if (!options->max_rules && !options->max_literals)
    return 1;
  Model trial = {0};
  write_rules(tests, tree, &trial);
  double rules = 0, size = (double)model_size(&trial);
  VEC_EACH (index, trial.order)
    rules += (double)trial.concepts.items[*index].rules.count;
  model_free(&trial);
  return fmin(options->max_rules ? (double)options->max_rules / rules : 1,
              options->max_literals ? (double)options->max_literals / size : 1);
}

static bool keep_to_bounds(Run *run, const TableTests *tests, Tree *tree) {
  for (double share; (share = allowed_share(&run->options, tests, tree)) < 1;) {
    size_t leaves = tree_leaves(tree);
    if (leaves == 1)
      return run_fail(run, LAKATOS_BAD_USAGE,
                      "these targets need a larger --max-rules or --max-literals");
    tree_keep_leaves(tree, MIN(leaves - 1, (size_t)ceil((double)leaves * share) + 1));
  }
  return true;
}

bool induce_tree(Run *run, const Dataset *dataset, const Word *training, Model *model) {
  if (run->options.structure || run->options.compress)
    return run_fail(run, LAKATOS_BAD_USAGE,
                    "--%s is for --model rules; a tree has its own structure",
                    run->options.compress ? "compress" : "structure");
  if (!check_class_options(run, dataset))
    return false;
  TableTests tests;
  Tree tree;
  table_tests_open(run, &tests, dataset, training, model);
  if (dataset->targets.count > 1)
    label_tree_learn(run, &tests, &tree);
  else
    tree_learn(run, &tests.source, tests.responses, 1, 1, &tree);
  bool fits = keep_to_bounds(run, &tests, &tree);
  if (fits)
    write_rules(&tests, &tree, model);
  tree_free(&tree);
  table_tests_close(&tests);
  return fits;
}
