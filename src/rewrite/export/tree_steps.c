/* A tree's probabilities as outputs: those of the deepest node that a row reaches. */
#include "model/calibration.h"
#include "model/model_scores.h"
#include "model/tree/tree_model.h"
#include "rewrite/export/translation.h"

typedef struct {
  const Translation *translation;
  const char *const *names;
  const ModelTree *tree;
  const ModelTarget *target;
  size_t count;                    /* of the target's values */
  Expressions conditions, *values; /* for each node at which rows end; `values` is by value */
} TreeEnds;

bool has_tree_probabilities(const Model *model) {
  ModelTree tree;
  if (!model_as_tree(model, &tree))
    return false;
  model_tree_free(&tree);
  /* Only an edit gives odds to a single condition, and they would differ within a leaf. */
  for (size_t index = 0; model->calibration && index < model->concepts.count; index++)
    VEC_EACH (listed, model->calibration->classes[index].rules)
      for (size_t i = 1; i <= listed->rule->body.count; i++)
        if (listed->amounts[i] != 0)
          return false;
  return true;
}

static double node_log_odds(const Model *model, const ModelTree *tree, size_t node,
                            const ClassOdds *odds) {
  if (!node)
    return odds->base;
  VEC_EACH (listed, odds->rules)
    if (listed->rule == model->concepts.items[tree->nodes.items[node].predicate].rules.items)
      return listed->amounts[0];
  return 0;
}

/* Overwrites the log-odds. `answer` is the class that the way to the node has set. */
static void add_end(TreeEnds *ends, size_t node, double *odds, uint32_t answer) {
  const Model *model = ends->translation->model;
  const Numbers *classes = &ends->target->classes;
  int predicted = ends->count > classes->count ? (int)classes->count : NO_CLASS;
  for (size_t i = 0; i < classes->count; i++)
    if (classes->items[i] == answer) {
      predicted = (int)i;
      odds[i] += model->calibration->classes[answer].when_predicted;
    }
  odds_to_probabilities(model, ends->target, predicted, odds);
  if (node)
    VEC_PUSH(ends->conditions, ends->names[ends->tree->nodes.items[node].predicate]);
  for (size_t i = 0; i < ends->count; i++)
    VEC_PUSH(ends->values[i], ends->translation->language->ordered(TYPE_NUMBER, tidy_sum(odds[i])));
}

/* A node is listed after those below it. The root comes last, and takes the rows that are left. */
static void list_ends(TreeEnds *ends, size_t node, const double *above, uint32_t answer) {
  const Model *model = ends->translation->model;
  const Numbers *classes = &ends->target->classes;
  double *odds = duplicate(above, ends->count, sizeof *odds);
  for (size_t i = 0; i < classes->count; i++)
    odds[i] +=
        node_log_odds(model, ends->tree, node, &model->calibration->classes[classes->items[i]]);
  uint32_t own = node_answers(model, ends->tree, node)[ends->target - model->targets.items];
  answer = own == NO_ANSWER ? answer : own;
  const uint32_t *children = ends->tree->nodes.items[node].children;
  for (int holds = 1; holds >= 0; holds--)
    if (children[holds])
      list_ends(ends, children[holds], odds, answer);
  if (!node || !children[0])
    add_end(ends, node, odds, answer);
  free(odds);
}

void translate_tree_probabilities(Translation *translation, const char *const *names,
                                  const ModelTarget *target) {
  const Model *model = translation->model;
  ModelTree tree;
  model_as_tree(model, &tree);
  size_t count = target_value_count(model, target);
  TreeEnds ends = {translation, names, &tree, target, count, .values = NEW(Expressions, count)};
  list_ends(&ends, 0, NEW(double, count), NO_ANSWER);
  for (size_t i = 0; i < count; i++) {
    const Expressions *values = &ends.values[i];
    VEC_PUSH(translation->probabilities,
             (ExportStep){
                 probability_name(model, target, (int)i),
                 translation->language->choice(&ends.conditions, values, VEC_LAST(*values)), 0});
  }
  model_tree_free(&tree);
}
