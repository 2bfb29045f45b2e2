#include "model/score/risk_factors.h"

#include "model/score/score.h"
#include "model/table_tests.h"

enum { MOST_FACTORS = 6 };
/* Rules that find more of the class have conditions enough to rank by. */
static const double LEAST_RECALL = 0.1;

/* Bounds and forms that the user asks for leave no room for more rules. */
static bool options_allow(const Options *options) {
  return !options->max_rules && !options->max_literals && !options->structure &&
         !options->compress && !weighs_classes(options);
}

static bool misses_rare_class(Run *run, const Dataset *dataset, const TargetClass *rare,
                              const Model *model) {
  Coverage coverage = {0};
  coverage_bind(run, &coverage, model, dataset->table);
  coverage_evaluate(&coverage, model, dataset->table->rows);
  bool missed = class_recall(dataset, model, &coverage, model->targets.items, rare) < LEAST_RECALL;
  coverage_free(&coverage);
  return missed;
}

/* A short score of single tests, which chooses its own size, so that noise gives none. */
static void learn_factors(Run *run, TableTests *tests, Score *score) {
  Options given = run->options;
  run->options.max_rules = MOST_FACTORS;
  run->options.max_body = 1;
  score_learn(run, &tests->source, tests->responses, 1, 0, score);
  run->options.max_rules = given.max_rules;
  run->options.max_body = given.max_body;
}

static void add_factors(Run *run, const Dataset *dataset, const Word *training, const char *rare,
                        Model *model) {
  Model columns = {0}; /* they are numbered as the model's own are */
  TableTests tests;
  Score score;
  table_tests_open(run, &tests, dataset, training, &columns);
  learn_factors(run, &tests, &score);
  bool speaks_for_rare = !strcmp(table_class(&tests, 0, 0)->value, rare);
  VEC_EACH (rule, score.rules) {
    bool raises = (*rule->points > 0) == speaks_for_rare;
    Condition factor = table_test_condition(&tests, *rule->body.items ^ !raises);
    model_add_rule(model, model_concept(model, RISK_FACTOR), &factor, 1);
  }
  model_arrange(model);
  score_free(&score);
  table_tests_close(&tests);
  model_free(&columns);
}

void add_risk_factors(Run *run, const Dataset *dataset, const Word *training, Model *model) {
  if (dataset->targets.count > 1 || !options_allow(&run->options) || run_stopped(run))
    return;
  TargetClasses target =
      target_classes_new(run, dataset, 0, training, bitset_words(dataset->table->rows));
  const TargetClass *classes = target.classes.items;
  const TargetClass *rare =
      target.classes.count == 2 ? &classes[classes[1].weight < classes[0].weight] : NULL;
  if (rare && rare->weight > 0 && rare->weight < RARE_SHARE * target.weight &&
      misses_rare_class(run, dataset, rare, model))
    add_factors(run, dataset, training, rare->value, model);
  target_classes_free(&target);
}
