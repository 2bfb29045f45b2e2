#include "model/score/table_score.h"

#include "base/numbers.h"
#include "model/points.h"
#include "model/score/score.h"
#include "model/table_tests.h"

static bool check_options(Run *run, const Dataset *dataset) {
  const Options *options = &run->options;
  if (options->compress || options->structure)
    return run_fail(run, LAKATOS_BAD_USAGE, "--%s is for --model rules; a score has no concepts",
                    options->compress ? "compress" : "structure");
  return check_class_options(run, dataset);
}

/* Of two classes, the positive one comes first, as it gets the points. More are listed by value. */
static uint32_t listed_place(const TableTests *tests, size_t target, size_t index) {
  return (uint32_t)(tests->responses[target].classes > 2 ? table_class(tests, target, index)->place
                                                         : index);
}

/* Weighing a class multiplies its odds. The points keep that, so that they make the cheapest
 * choice, and the probabilities undo it. */
static double weight_shift(const TableTests *tests, size_t target, size_t index) {
  const TargetClass *class = table_class(tests, target, index);
  const double *weights = tests->responses[target].weights;
  double weighed = 0;
  BITSET_EACH (row, class->rows, bitset_words(tests->source.examples))
    weighed += weights ? weights[row] : 1;
  return weighed > 0 ? log(class->weight / weighed) : 0;
}

static void add_classes(const Run *run, const TableTests *tests, size_t index, Model *model) {
  size_t count = tests->responses[index].classes;
  const char **values = NEW(const char *, count);
  for (size_t i = 0; i < count; i++)
    values[listed_place(tests, index, i)] = table_class(tests, index, i)->value;
  model_add_scored(model, tests->targets[index].column->name, values, count);
  ModelTarget *target = &VEC_LAST(model->targets);
  for (size_t i = 0; weighs_classes(&run->options) && i < count; i++)
    target->shifts[listed_place(tests, index, i)] =
        round(1e3 * (weight_shift(tests, index, i) - weight_shift(tests, index, count - 1))) / 1e3;
  free(values);
}

static int by_output(const void *a, const void *b) {
  const Award *first = a, *second = b;
  return first->target != second->target ? COMPARE(first->target, second->target)
                                         : COMPARE(first->output, second->output);
}

/* The base lists every output, and a rule those that it changes. */
static Awards awards_of(const TableTests *tests, const double *points, bool is_base) {
  Awards awards = {0};
  for (uint32_t t = 0; t < tests->dataset->targets.count; t++)
    for (size_t i = 0; i < response_outputs(&tests->responses[t]); i++, points++)
      if (is_base || *points != 0)
        VEC_PUSH(awards, (Award){t, listed_place(tests, t, i), *points});
  VEC_SORT(awards, by_output);
  return awards;
}

/* Two bounds on a column make one interval. */
static Conditions conditions_of(const TableTests *tests, const SignedTests *body, Arena *arena) {
  Conditions conditions = {0};
  VEC_EACH (test, *body) {
    Condition next = table_test_condition(tests, *test), merged;
    size_t i = 0;
    while (i < conditions.count &&
           condition_merge(&conditions.items[i], &next, BOTH, false, arena, &merged) != MERGED)
      i++;
    if (i < conditions.count)
      conditions.items[i] = merged;
    else
      VEC_PUSH(conditions, next);
  }
  return conditions;
}

static double support_of(const TableTests *tests, const SignedTests *body, const Word *training) {
  Word *rows = NEW(Word, tests->source.words);
  size_t words = bitset_words(tests->source.examples);
  memcpy(rows, training, words * sizeof *rows);
  VEC_EACH (test, *body)
    test_filter(&tests->source, *test, rows, rows);
  double support = 0;
  BITSET_EACH (row, rows, words)
    support += tests->dataset->weights ? tests->dataset->weights[row] : 1;
  free(rows);
  return support;
}

static void add_rule(const TableTests *tests, const ScoreRule *rule, const Word *training,
                     Model *model) {
  Awards awards = awards_of(tests, rule->points, !rule->body.count);
  Conditions body = conditions_of(tests, &rule->body, &model->strings);
  model_add_points(model, body.items, body.count, awards.items, awards.count);
  if (body.count)
    VEC_LAST(model->concepts).rules.items->support = support_of(tests, &rule->body, training);
  VEC_FREE(awards);
  VEC_FREE(body);
}

static void add_targets(const Run *run, const TableTests *tests, Model *model) {
  for (size_t t = 0; t < tests->dataset->targets.count; t++)
    if (tests->responses[t].classes)
      add_classes(run, tests, t, model);
    else
      model_add_number(model, tests->targets[t].column->name);
}

static void add_score(const TableTests *tests, const Score *score, const Word *training,
                      Model *model) {
  for (size_t t = 0, output = 0; t < model->targets.count;
       output += response_outputs(&tests->responses[t++]))
    if (tests->responses[t].classes)
      model->targets.items[t].unit = score->unit[output];
  add_rule(tests, &(ScoreRule){.points = score->base}, training, model);
  VEC_EACH (rule, score->rules)
    add_rule(tests, rule, training, model);
  model_arrange(model);
}

static bool check_classes(Run *run, const TableTests *tests) {
  for (size_t t = 0; t < tests->dataset->targets.count; t++)
    if (tests->responses[t].classes == 1)
      return run_bad_input(run, tests->dataset->table->path, 0,
                           "the target '%s' has the single class '%s'; a score needs two or more",
                           tests->targets[t].column->name, table_class(tests, t, 0)->value);
  return true;
}

bool induce_score(Run *run, const Dataset *dataset, const Word *training, Model *model) {
  if (!check_options(run, dataset))
    return false;
  TableTests tests;
  table_tests_open(run, &tests, dataset, training, model);
  bool valid = check_classes(run, &tests);
  if (valid)
    add_targets(run, &tests, model);
  size_t fixed = points_fixed_size(model);
  valid = valid && check_room_for_fixed(run, fixed);
  if (valid) {
    Score score;
    score_learn(run, &tests.source, tests.responses, dataset->targets.count, fixed, &score);
    add_score(&tests, &score, training, model);
    score_free(&score);
  }
  table_tests_close(&tests);
  return valid;
}
