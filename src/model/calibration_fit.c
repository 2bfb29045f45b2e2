/* Multinomial logistic regression with a ridge, by coordinate descent. */
#include "model/calibration.h"

#include "base/hash.h"
#include "model/classes.h"
#include "model/model_scores.h"
#include "model/tree/tree_odds.h"
#include "runtime/threads.h"

/* More rows than this hardly move the fit. A rare class keeps all of its own. */
enum { ENOUGH_ROWS = 16384, FEWEST_ROWS_OF_CLASS = 300 };
/* A large model gets fewer passes: as many as visit this many rows, over all its predictors. */
enum { MOST_PASSES = 20, FEWEST_PASSES = 6, PASSES_WHEN_STOPPED = 3, MOST_VISITS = 40000000 };
/* A mild ridge: enough to keep the amount of a rule without errors finite. */
static const double RIDGE = 1;
/* Each literal that was fitted to the rows hides about this many errors on new ones. */
static const double ERRORS_PER_LITERAL = 0.3;
/* Only so that a class without rows has finite log-odds. */
static const double BASE_RIDGE = 0.01;
/* Newton's step overshoots where nearly all rows agree. */
static const double LONGEST_STEP = 1.5;
static const double CONVERGED = 0.003;

typedef struct {
  uint32_t row, actual;
  double weight, total; /* `total` is that of the classes' odds */
} FittedRow;

/* A yes-or-no question about a row, whose answer adds to one class's log-odds. */
typedef struct {
  double *amount;
  uint32_t class;
  bool inverted; /* `rows` are those where it fails, as they are fewer */
  double ridge;
  Numbers rows;
} Predictor;

typedef struct {
  const Model *model;
  const Coverage *coverage;
  const ModelTarget *target;
  VEC(FittedRow) rows;
  VEC(Predictor) predictors;
  double *odds;  /* for each class, then each row */
  Word *scratch; /* two sets of the table's rows */
} Regression;

typedef struct {
  Run *run;
  Model *model;
  const Coverage *coverage;
  const Table *table;
  const Word *rows;
  const double *weights;
  bool learned;
  ModelTree tree; /* without nodes, unless the model is one */
} CalibrationData;

/* By the column's codes; NO_CLASS for a missing cell, or a value that the model lacks. */
static int *classes_by_code(const Model *model, const ModelTarget *target, const Column *column) {
  int *classes = NEW(int, column->values.count + 1);
  classes[0] = NO_CLASS;
  for (size_t i = 0; i < column->values.count; i++)
    classes[i + 1] = target_class_named(model, target, column->values.items[i]);
  return classes;
}

static void sample_rows(Regression *fit, const CalibrationData *data, const Column *column,
                        const int *classes) {
  size_t count = target_value_count(fit->model, fit->target), words = data->coverage->words;
  double *sizes = NEW(double, count + 1) + 1;
  BITSET_EACH (row, data->rows, words)
    sizes[classes[column_code(column, row)]]++;
  double most = MAX(FEWEST_ROWS_OF_CLASS, ENOUGH_ROWS / count);
  Random random = {0};
  BITSET_EACH (row, data->rows, words) {
    int actual = classes[column_code(column, row)];
    double share = fmin(1, most / sizes[actual]), weight = data->weights ? data->weights[row] : 1;
    if (actual != NO_CLASS && (share == 1 || random_fraction(&random) < share))
      VEC_PUSH(fit->rows,
               (FittedRow){(uint32_t)row, (uint32_t)actual, weight / share, (double)count});
  }
  free(sizes - 1);
}

/* For these conditions together. */
static void add_predictor(Regression *fit, uint32_t class, Condition *conditions, size_t count,
                          double *amount) {
  Word *holds = fit->scratch;
  coverage_of_rule(fit->coverage, &(ModelRule){.body = {conditions, count, 0}}, holds,
                   holds + fit->coverage->words);
  double lead = 0; /* of the weight for which they hold, over the rest */
  size_t holding = 0;
  VEC_EACH (row, fit->rows) {
    bool own = bitset_has(holds, row->row);
    lead += (2 * own - 1) * row->weight;
    holding += own;
  }
  Predictor predictor = {amount, class, count && lead > 0, .ridge = count ? RIDGE : BASE_RIDGE};
  Numbers *rows = &predictor.rows;
  VEC_RESERVE(*rows, (predictor.inverted ? fit->rows.count - holding : holding) + 1);
  for (uint32_t i = 0; i < fit->rows.count; i++) {
    rows->items[rows->count] = i;
    rows->count += bitset_has(holds, fit->rows.items[i].row) != predictor.inverted;
  }
  VEC_PUSH(fit->predictors, predictor);
}

/* What would only repeat another predictor is left at zero. */
static void add_predictors(Regression *fit, uint32_t class) {
  uint32_t index = fit->target->classes.items[class];
  const Concept *own = &fit->model->concepts.items[index];
  ClassOdds *odds = &fit->model->calibration->classes[index];
  Condition predicted = concept_condition(index, false);
  add_predictor(fit, class, NULL, 0, &odds->base);
  add_predictor(fit, class, &predicted, 1, &odds->when_predicted);
  VEC_EACH (listed, odds->rules) {
    const Conditions *body = &listed->rule->body;
    if (body->count && (listed->rule != own->rules.items || own->rules.count > 1))
      add_predictor(fit, class, body->items, body->count, listed->amounts);
    for (size_t i = 0; body->count > 1 && i < body->count; i++)
      if (body->items[i].kind != IS_CONCEPT ||
          fit->model->concepts.items[body->items[i].subject].target != own->target)
        add_predictor(fit, class, &body->items[i], 1, &listed->amounts[1 + i]);
  }
}

/* Returns the length of the step. */
static double take_step(Regression *fit, const Predictor *predictor) {
  double *odds = fit->odds + predictor->class * fit->rows.count;
  double slope = -predictor->ridge * *predictor->amount, curvature = predictor->ridge;
  VEC_EACH (i, predictor->rows) {
    const FittedRow *row = &fit->rows.items[*i];
    double probability = odds[*i] / row->total;
    slope += row->weight * ((row->actual == predictor->class) - probability);
    curvature += row->weight * probability * (1 - probability);
  }
  double step = fmax(-LONGEST_STEP, fmin(LONGEST_STEP, slope / curvature)), factor = exp(step);
  *predictor->amount += step;
  VEC_EACH (i, predictor->rows) {
    fit->rows.items[*i].total += odds[*i] * (factor - 1);
    odds[*i] *= factor;
  }
  return fabs(step);
}

static void descend(const Run *run, Regression *fit) {
  size_t count = target_value_count(fit->model, fit->target) * fit->rows.count;
  fit->odds = NEW(double, count);
  for (size_t i = 0; i < count; i++)
    fit->odds[i] = 1;
  double longest = INFINITY;
  size_t visits = 1;
  VEC_EACH (predictor, fit->predictors)
    visits += predictor->rows.count;
  size_t passes = MAX(FEWEST_PASSES, MIN(MOST_PASSES, MOST_VISITS / visits));
  /* A stopped run still takes a few passes, so that its model has probabilities. */
  for (size_t pass = 0;
       pass < (run_stopped(run) ? PASSES_WHEN_STOPPED : passes) && longest > CONVERGED; pass++) {
    longest = 0;
    VEC_EACH (predictor, fit->predictors)
      longest = fmax(longest, take_step(fit, predictor));
  }
}

/* The weight of the rows on which the likeliest class would be wrong, if all log-odds were
 * multiplied by `scale` and were then right. */
static double expected_errors(const Regression *fit, double scale) {
  size_t classes = target_value_count(fit->model, fit->target);
  double errors = 0;
  for (size_t i = 0; i < fit->rows.count; i++) {
    double most = 0, total = 0;
    for (size_t class = 0; class < classes; class ++) {
      double odds = pow(fit->odds[class * fit->rows.count + i], scale);
      most = fmax(most, odds);
      total += odds;
    }
    errors += fit->rows.items[i].weight * (1 - most / total);
  }
  return errors;
}

/* Rules look surer on the rows that chose them than they are. This is the factor on the log-odds
 * that expects as many more errors as the rules' size suggests. */
static double confidence(const Regression *fit) {
  static const double LEAST = 0.3, PROBE = 0.7;
  double hidden = 0, seen = expected_errors(fit, 1);
  VEC_EACH (predictor, fit->predictors)
    hidden += predictor->ridge == RIDGE ? ERRORS_PER_LITERAL : 0;
  /* The expected errors grow about exponentially as the factor falls. */
  double growth = log(expected_errors(fit, PROBE) / seen) / (1 - PROBE);
  return growth > 0 ? fmax(LEAST, 1 - log1p(hidden / seen) / growth) : 1;
}

static void write_amounts(Regression *fit, double scale) {
  double *base = NULL;
  VEC_EACH (predictor, fit->predictors) {
    double amount = rounded_odds(*predictor->amount * scale);
    base = predictor->ridge == BASE_RIDGE ? predictor->amount : base;
    *predictor->amount = predictor->inverted ? 0 - amount : amount;
    if (predictor->inverted)
      *base = rounded_odds(*base + amount);
    VEC_FREE(predictor->rows);
  }
}

static void count_support(const CalibrationData *data, Concept *owner, const Column *column,
                          const int *classes, int class) {
  Word *fired = NEW(Word, 2 * data->coverage->words + 1);
  VEC_EACH (rule, owner->rules) {
    rule->support = 0;
    rule->right = column ? 0 : -1;
    coverage_of_rule(data->coverage, rule, fired, fired + data->coverage->words);
    bitset_and(fired, fired, data->rows, data->coverage->words);
    BITSET_EACH (row, fired, data->coverage->words) {
      double weight = data->weights ? data->weights[row] : 1;
      rule->support += !column || column_code(column, row) ? weight : 0;
      rule->right += column && classes[column_code(column, row)] == class ? weight : 0;
    }
    /* Sums of weights are shown to people. */
    rule->support = round(100 * rule->support) / 100;
    rule->right = round(100 * rule->right) / 100;
  }
  free(fired);
}

static void regress(const CalibrationData *data, const ModelTarget *target, const Column *column,
                    const int *classes) {
  Regression fit = {data->model, data->coverage, .target = target};
  fit.scratch = NEW(Word, 2 * data->coverage->words + 1);
  sample_rows(&fit, data, column, classes);
  for (uint32_t class = 0; class < target->classes.count; class ++)
    add_predictors(&fit, class);
  descend(data->run, &fit);
  write_amounts(&fit, data->learned ? confidence(&fit) : 1);
  VEC_FREE(fit.rows);
  VEC_FREE(fit.predictors);
  free(fit.odds);
  free(fit.scratch);
}

static void calibrate_target(void *given, size_t index, size_t worker) {
  (void)worker;
  const CalibrationData *data = given;
  const ModelTarget *target = &data->model->targets.items[index];
  if (target->kind != BY_RULES)
    return;
  const Column *column = table_find(data->table, target->column);
  int *classes = classes_by_code(data->model, target, column);
  for (size_t class = 0; class < target->classes.count; class ++)
    count_support(data, &data->model->concepts.items[target->classes.items[class]], column, classes,
                  (int)class);
  if (data->tree.nodes.count)
    count_tree_odds(&(LabelledRows){data->coverage, data->rows, data->weights, column, classes},
                    data->model, &data->tree, target);
  else
    regress(data, target, column, classes);
  free(classes);
}

void model_calibrate(Run *run, Model *model, const Coverage *coverage, const Table *table,
                     const Word *rows, const double *weights, bool learned) {
  CalibrationData data = {run, model, coverage, table, rows, weights, .learned = learned};
  model_as_tree(model, &data.tree);
  calibration_new(model, learned && !weighs_classes(&run->options));
  VEC_EACH (index, model->printed)
    if (model->concepts.items[*index].target == NO_TARGET)
      count_support(&data, &model->concepts.items[*index], NULL, NULL, NO_CLASS);
  parallel_for(run, model->targets.count, calibrate_target, &data);
  calibration_trim(model);
  model_tree_free(&data.tree);
}
