#include "model/parts/part_model.h"

#include "base/numbers.h"
#include "eval/coverage.h"
#include "model/parts/part_program.h"
#include "model/score/score.h"
#include "model/tree/tree.h"

/* A model is exactly what is printed, so its numbers are rounded at once. */
static double four_digits(double number) {
  char *digits = format_string("%.4g", number);
  double rounded = strtod(digits, NULL);
  free(digits);
  return rounded;
}

static double leaf_probability(double positives, double negatives) {
  return fmin(four_digits(positives / (positives + negatives)), 0.9999);
}

static PartModel model_without_rules(const Run *run, size_t target, double unit, PartOdds odds) {
  PartModel model = {target, (ModelShape)run->options.model, .unit = four_digits(unit)};
  double log_odds = log(odds.threshold / (1 - odds.threshold));
  model.threshold =
      model.shape == SHAPE_TREE ? four_digits(odds.threshold) : floor(log_odds / model.unit);
  return model;
}

PartModel part_model_constant(const Task *task, size_t target, PartOdds odds) {
  static const double UNIT = 0.1, PRIOR = 0.5;
  PartModel model = model_without_rules(task->run, target, UNIT, odds);
  double positives = (double)examples_weight(&task->targets.items[target].positives) + PRIOR;
  double negatives = (double)examples_weight(&task->targets.items[target].negatives) + PRIOR;
  VEC_PUSH(model.rules, (PartRule){.value = model.shape == SHAPE_TREE
                                                ? leaf_probability(positives, negatives)
                                                : round(log(positives / negatives) / UNIT)});
  return model;
}

/* Whether another test of the body refines this one, and so says that it holds. */
static bool is_implied(const PartSource *parts, const SignedTests *body, SignedTest test) {
  const PooledPart *entries = parts->pool.entries.items;
  uint32_t own = parts->offered.items[test_number(test)].entry;
  VEC_EACH (other, *body) {
    uint32_t entry = parts->offered.items[test_number(*other)].entry;
    while (entry != NO_PART && (entry = entries[entry].parent) != own)
      continue;
    if (entry == own && !test_is_negated(test) && !test_is_negated(*other))
      return true;
  }
  return false;
}

/* `used` has the source's number of each of the model's tests. */
static void add_rule(PartModel *model, const PartSource *parts, Numbers *used,
                     const SignedTests *body, double value) {
  PartRule rule = {.value = value};
  VEC_EACH (test, *body) {
    if (model->shape == SHAPE_SCORE && is_implied(parts, body, *test))
      continue;
    if (numbers_include(used, test_number(*test)))
      VEC_PUSH(model->tests, parts->offered.items[test_number(*test)].meaning);
    uint32_t own = 0;
    while (used->items[own] != test_number(*test))
      own++;
    VEC_PUSH(rule.body, signed_test(own, test_is_negated(*test)));
  }
  VEC_PUSH(model->rules, rule);
}

static int by_points(const void *a, const void *b) {
  const ScoreRule *first = a, *second = b;
  return *first->points != *second->points ? COMPARE(*second->points, *first->points)
                                           : COMPARE(*first->body.items, *second->body.items);
}

/* Leaving out negatives at random multiplies every example's odds by the same factor. */
static PartModel learn_score(PartSource *parts, PartOdds odds) {
  Run *run = parts->pool.sample->run;
  const Database *database = parts->pool.sample->space->database;
  PartModel constant = part_model_constant(database->task, parts->pool.target, odds);
  Score score;
  score_learn(run, &parts->source, &parts->response, 1, part_model_size(database, &constant),
              &score);
  part_model_free(&constant);
  PartModel model = model_without_rules(run, parts->pool.target, *score.unit, odds);
  VEC_PUSH(model.rules,
           (PartRule){.value = *score.base + round(log(odds.negatives_kept) / model.unit)});
  Numbers used = {0};
  VEC_SORT(score.rules, by_points);
  VEC_EACH (rule, score.rules)
    add_rule(&model, parts, &used, &rule->body, *rule->points);
  VEC_FREE(used);
  score_free(&score);
  return model;
}

typedef struct {
  const PartSource *parts;
  const Tree *tree;
  PartOdds odds;
  PartModel model;
  SignedTests path;
  Numbers used;
} LeafListing;

static void list_leaves(LeafListing *listing, size_t index) {
  const DecisionNode *node = &listing->tree->nodes.items[index];
  const double *shares = tree_estimates(listing->tree, index);
  if (node->test == NO_TEST)
    add_rule(&listing->model, listing->parts, &listing->used, &listing->path,
             leaf_probability(shares[0], shares[1] / listing->odds.negatives_kept));
  for (int holds = 1; node->test != NO_TEST && holds >= 0; holds--) {
    VEC_PUSH(listing->path, signed_test(node->test, !holds));
    list_leaves(listing, node->children[holds]);
    listing->path.count--;
  }
}

static PartModel model_of_tree(const PartSource *parts, const Tree *tree, PartOdds odds) {
  LeafListing listing = {
      parts, tree, odds,
      .model = model_without_rules(parts->pool.sample->run, parts->pool.target, 1, odds)};
  list_leaves(&listing, 0);
  VEC_FREE(listing.path);
  VEC_FREE(listing.used);
  return listing.model;
}

static PartModel learn_tree(PartSource *parts, PartOdds odds) {
  Run *run = parts->pool.sample->run;
  size_t most = run->options.max_literals ? (size_t)run->options.max_literals : SIZE_MAX;
  Tree tree;
  tree_learn(run, &parts->source, &parts->response, 1, 1, &tree);
  if (run->options.max_rules)
    tree_keep_leaves(&tree, (size_t)run->options.max_rules);
  PartModel model = model_of_tree(parts, &tree, odds);
  while (part_model_size(parts->pool.sample->space->database, &model) > most &&
         model.rules.count > 1) {
    tree_keep_leaves(&tree, model.rules.count - 1);
    part_model_free(&model);
    model = model_of_tree(parts, &tree, odds);
  }
  tree_free(&tree);
  return model;
}

PartModel part_model_learn(PartSource *parts, PartOdds odds) {
  bool is_tree = parts->pool.sample->run->options.model == SHAPE_TREE;
  return is_tree ? learn_tree(parts, odds) : learn_score(parts, odds);
}

void part_model_free(PartModel *model) {
  VEC_EACH (rule, model->rules)
    VEC_FREE(rule->body);
  VEC_FREE(model->rules);
  VEC_FREE(model->tests);
}

size_t part_model_rules(const PartModel *model) {
  size_t count = 0;
  VEC_EACH (rule, model->rules)
    count += rule->body.count > 0;
  return count;
}

size_t part_model_size(const Database *database, PartModel *model) {
  Program program = part_program(database, &(PartModels){model, 1, 1});
  size_t size = program_size(&program);
  program_free(&program);
  return size;
}

/* Adds the rule's value for the examples that it applies to, and returns how many they are. */
static long apply_rule(PartRunner *runner, const PartModel *model, const PartRule *rule,
                       const Examples *examples, double *values) {
  size_t words = bitset_words(examples->count);
  Word *left = bitset_new(examples->count);
  bitset_fill(left, examples->count);
  VEC_EACH (sign, rule->body) {
    const PartTest *test = &model->tests.items[test_number(*sign)];
    part_runner_load(runner, &test->rule);
    BITSET_EACH (i, left, words)
      if ((part_test_holds(runner, test, examples->items[i].args) == YES) == test_is_negated(*sign))
        bitset_remove(left, i);
  }
  BITSET_EACH (i, left, words)
    values[i] += rule->value;
  long weight = covered_weight(examples, left);
  free(left);
  return weight;
}

static long count_entailed(PartRunner *runner, PartModel *model, const Examples *examples,
                           bool negative) {
  Database *database = runner->solver.database;
  double *values = NEW(double, examples->count);
  VEC_EACH (rule, model->rules)
    rule->examples[negative] = apply_rule(runner, model, rule, examples, values);
  Word *entailed = bitset_new(examples->count);
  background_coverage(database, model->target, examples, entailed);
  for (size_t i = 0; i < examples->count; i++) {
    model->least = fmin(model->least, values[i]);
    model->most = fmax(model->most, values[i]);
    if (values[i] > model->threshold &&
        !background_cuts_off(database, database->predicates.items[model->target],
                             examples->items[i].args))
      bitset_add(entailed, i);
  }
  long weight = covered_weight(examples, entailed);
  free(entailed);
  free(values);
  return weight;
}

Confusion part_model_count(Database *database, PartModel *model) {
  const Target *target = &database->task->targets.items[model->target];
  PartRunner runner = part_runner_new(database);
  model->least = INFINITY;
  model->most = -INFINITY;
  long tp = count_entailed(&runner, model, &target->positives, false);
  long fp = count_entailed(&runner, model, &target->negatives, true);
  part_runner_free(&runner);
  return (Confusion){.tp = tp,
                     .fn = examples_weight(&target->positives) - tp,
                     .tn = examples_weight(&target->negatives) - fp,
                     .fp = fp};
}
