#include "model/calibration.h"

#include "model/model_scores.h"
#include "model/tree/tree_model.h"

/* How far the predicted class stays above another that the log-odds would put first. */
static const double LEAST_LEAD = 0.02;

static void *zeroed(Model *model, size_t count, size_t size) {
  return arena_zeroed(&model->strings, count + 1, size);
}

/* Another class is evidence as a whole, so its own rules are not followed. */
static void list_rules(Model *model, uint32_t index, Word *seen, ClassOdds *odds) {
  const Concept *owner = &model->concepts.items[index];
  bitset_add(seen, index);
  VEC_EACH (rule, owner->rules) {
    if (!owner->is_choice)
      VEC_PUSH(odds->rules, (RuleOdds){rule, zeroed(model, 1 + rule->body.count, sizeof(double))});
    VEC_EACH (used, rule->body)
      if (used->kind == IS_CONCEPT && !bitset_has(seen, used->subject) &&
          model->concepts.items[used->subject].target == NO_TARGET)
        list_rules(model, used->subject, seen, odds);
  }
}

/* Every node bears on every class. Node n is rule n - 1 of the list. */
static void list_nodes(Model *model, const ModelTree *tree, ClassOdds *odds) {
  for (size_t i = 1; i < tree->nodes.count; i++) {
    const ModelRule *rule = model->concepts.items[tree->nodes.items[i].predicate].rules.items;
    VEC_PUSH(odds->rules, (RuleOdds){rule, zeroed(model, 1 + rule->body.count, sizeof(double))});
  }
}

Calibration *calibration_new(Model *model, bool likeliest) {
  ModelTree tree;
  bool is_tree = model_as_tree(model, &tree);
  Calibration *calibration = model->calibration = zeroed(model, 1, sizeof *calibration);
  *calibration = (Calibration){zeroed(model, model->concepts.count, sizeof(ClassOdds)), likeliest};
  VEC_EACH (target, model->targets)
    VEC_EACH (class, target->classes) {
      ClassOdds *odds = &calibration->classes[*class];
      Word *seen = bitset_new(model->concepts.count);
      if (is_tree)
        list_nodes(model, &tree, odds);
      else
        list_rules(model, *class, seen, odds);
      VEC_EACH (index, model->order)
        if (is_risk_factor(&model->concepts.items[*index]) && !bitset_has(seen, *index))
          list_rules(model, *index, seen, odds);
      RuleOdds *listed = odds->rules.items;
      odds->rules.items = arena_copy(&model->strings, listed, odds->rules.count, sizeof *listed);
      free(listed);
      free(seen);
    }
  model_tree_free(&tree);
  return calibration;
}

void calibration_trim(Model *model) {
  for (size_t class = 0; model->calibration && class < model->concepts.count; class ++) {
    ClassOdds *odds = &model->calibration->classes[class];
    size_t kept = 0;
    VEC_EACH (listed, odds->rules) {
      bool counts = false;
      for (size_t i = 0; i <= listed->rule->body.count; i++)
        counts |= listed->amounts[i] != 0;
      if (counts)
        odds->rules.items[kept++] = *listed;
    }
    odds->rules.count = kept;
  }
}

bool require_calibration(Run *run, const Model *model, const char *path) {
  if (!model_has(model, BY_RULES) && !model_has(model, BY_POINTS))
    return run_fail(run, LAKATOS_BAD_USAGE,
                    "--scores gives the probabilities of classes, and '%s' is a number",
                    model->targets.items->column);
  return model_is_calibrated(model) || !model_has(model, BY_RULES) ||
         run_bad_input(
             run, path, 0,
             "the model has no probabilities, or its rules have changed since they were "
             "fitted; `lakatos calibrate %s TABLE --output NEW` fits them on labelled rows",
             path);
}

static double log_odds(const Coverage *coverage, const ClassOdds *odds, uint32_t class,
                       size_t row) {
  double sum = odds->base + odds->when_predicted * bitset_has(coverage_of(coverage, class), row);
  VEC_EACH (listed, odds->rules) {
    bool fires = true;
    for (size_t i = 0; i < listed->rule->body.count; i++) {
      bool holds = (fires || listed->amounts[1 + i]) &&
                   condition_holds(coverage, &listed->rule->body.items[i], row);
      sum += holds * listed->amounts[1 + i];
      fires &= holds;
    }
    sum += fires * listed->amounts[0];
  }
  return sum;
}

/* The lead shrinks as the other class's would grow, which keeps the rows in their order. */
static void put_first(double *odds, size_t count, size_t predicted) {
  double other = -INFINITY;
  for (size_t i = 0; i < count; i++)
    other = i == predicted ? other : fmax(other, odds[i]);
  double shortfall = other + LEAST_LEAD - odds[predicted];
  if (shortfall > 0)
    odds[predicted] = other + LEAST_LEAD / (1 + shortfall);
}

void odds_to_probabilities(const Model *model, const ModelTarget *target, int predicted,
                           double *probabilities) {
  size_t count = target_value_count(model, target);
  if (target->kind == BY_RULES && model->calibration->likeliest && predicted >= 0)
    put_first(probabilities, count, (size_t)predicted);
  double most = -INFINITY, total = 0;
  for (size_t i = 0; i < count; i++)
    most = fmax(most, probabilities[i]);
  for (size_t i = 0; i < count; i++)
    total += probabilities[i] = exp(probabilities[i] - most);
  for (size_t i = 0; i < count; i++)
    probabilities[i] /= total;
}

void class_probabilities(const Coverage *coverage, const Model *model, const ModelTarget *target,
                         size_t row, double *probabilities) {
  size_t count = target_value_count(model, target);
  assert(target_has_probabilities(model, target));
  probabilities[count - 1] = 0;
  for (size_t i = 0; i < target->classes.count; i++) {
    uint32_t class = target->classes.items[i];
    probabilities[i] =
        target->kind == BY_POINTS
            ? target->unit * coverage_totals(coverage, target, row)[i] + target->shifts[i]
            : log_odds(coverage, &model->calibration->classes[class], class, row);
  }
  odds_to_probabilities(model, target, coverage_class(coverage, model, target, row), probabilities);
}
