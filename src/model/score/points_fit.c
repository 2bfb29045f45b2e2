#include "model/score/points_fit.h"

/* A number is scaled to this deviation and weighed by CURVATURE, so that its residuals are as
 * large as those of two even classes, and the same constants serve both. */
static const double DEVIATION = 2;
static const float CURVATURE = 0.25F;
/* Odds stay in a range whose squares a float can hold. */
static const float LEAST_ODDS = 1e-15F, MOST_ODDS = 1e15F;
/* Newton's step overshoots where nearly all examples agree, and for classes that move together. */
static const double LONGEST_STEP = 1.5, SOFTMAX_DAMPING = 0.8;
/* Only so that a class without examples has finite log-odds. */
static const double BASE_RIDGE = 0.01;
/* The rules were chosen for their large points, so the ridge is this much heavier than those alone
 * would suggest. Like the other constants here, it was chosen on splits of training tables. */
static const double RIDGE_FACTOR = 4, SOFTMAX_RIDGE_FACTOR = 4;
/* With many classes most points are small, and a heavy ridge would keep them so. */
static const double LEAST_RIDGE = 0.05, MOST_RIDGE = 16, MOST_SOFTMAX_RIDGE = 3;
/* Among a label's many weak rules may be a sure one. So the ridge on a rule is halved at these
 * log-odds, as under a prior with heavy tails. */
static const double SURE_POINTS = 5;
enum { STEPS_FOR_NEW_RULE = 2, STEPS_FOR_BASE = 8 };

static double weight_of_example(const Response *response, size_t example) {
  return isnan(response->values[example]) ? 0 : response->weights ? response->weights[example] : 1;
}

static void standardise(ScoreProblem *problem, const Response *response) {
  double total = 0, mean = 0, spread = 0, squares = 0;
  BITSET_EACH (example, problem->known, problem->source->words) {
    total += weight_of_example(response, example);
    mean += (response->values[example] - mean) * (weight_of_example(response, example) / total);
  }
  BITSET_EACH (example, problem->known, problem->source->words)
    spread = fmax(spread, fabs(response->values[example] - mean));
  BITSET_EACH (example, problem->known, problem->source->words)
    squares +=
        weight_of_example(response, example) * pow((response->values[example] - mean) / spread, 2);
  double deviation = spread > 0 ? spread * sqrt(squares / total) : mean != 0 ? fabs(mean) : 1;
  problem->decade = pow(10, floor(log10(deviation)));
  problem->centre = round(mean / problem->decade) * problem->decade;
  problem->scale = deviation / DEVIATION;
}

static void set_wanted(ScoreProblem *problem, const Response *responses, size_t example) {
  for (size_t output = 0; output < problem->outputs; output++) {
    const Response *response = responses + (problem->loss == LOGISTIC_LOSS ? output : 0);
    double value = response->values[example];
    size_t block = example * problem->blocks + output / QUAD;
    problem->weights[block][output % QUAD] = (float)weight_of_example(response, example);
    problem->wanted[block][output % QUAD] =
        problem->loss == SQUARED_LOSS ? (float)((value - problem->centre) / problem->scale)
                                      : (float)(value == (problem->loss == SOFTMAX_LOSS) * output);
  }
}

ScoreProblem score_problem_new(const TestSource *source, const Response *responses, size_t count) {
  size_t classes = responses->classes, outputs = count * response_outputs(responses);
  size_t blocks = (outputs + QUAD - 1) / QUAD;
  LossKind loss = !classes ? SQUARED_LOSS : classes > 2 ? SOFTMAX_LOSS : LOGISTIC_LOSS;
  assert(count == 1 || loss == LOGISTIC_LOSS);
  ScoreProblem problem = {source,
                          loss,
                          outputs,
                          blocks,
                          NEW(Word, source->words),
                          NEW(Quad, (source->examples * blocks)),
                          NEW(Quad, (source->examples * blocks)),
                          0,
                          1,
                          1,
                          LEAST_RIDGE};
  for (size_t example = 0; example < source->examples; example++)
    for (size_t r = 0; r < count; r++)
      if (weight_of_example(&responses[r], example) > 0)
        bitset_add(problem.known, example);
  if (loss == SQUARED_LOSS)
    standardise(&problem, responses);
  BITSET_EACH (example, problem.known, source->words)
    set_wanted(&problem, responses, example);
  return problem;
}

void score_problem_free(ScoreProblem *problem) {
  free(problem->known);
  free(problem->wanted);
  free(problem->weights);
}

static inline Quad bounded_odds(Quad odds) {
  QuadMask low = odds<LEAST_ODDS, high = odds> MOST_ODDS;
  return (Quad)(((QuadMask)odds & ~(low | high)) | ((QuadMask)((Quad){0} + LEAST_ODDS) & low) |
                ((QuadMask)((Quad){0} + MOST_ODDS) & high));
}

/* `change` multiplies odds, or is added to a number's total. */
VECTOR_KERNEL static void change_examples(PointsFit *fit, const Numbers *examples,
                                          const Quad *change) {
  const ScoreProblem *problem = fit->problem;
  size_t blocks = problem->blocks;
  LossKind loss = problem->loss;
  VEC_EACH (example, *examples) {
    size_t first = *example * blocks;
    Quad *state = fit->state + first, total = {0};
    for (size_t b = 0; b < blocks; b++)
      total += state[b] = loss == SQUARED_LOSS ? state[b] + change[b] : state[b] * change[b];
    float share = loss == SOFTMAX_LOSS ? 1 / quad_sum(total) : 1;
    float trained = bitset_has(fit->training, *example);
    for (size_t b = 0; b < blocks; b++) {
      Quad mean = state[b] = loss == SQUARED_LOSS ? state[b] : bounded_odds(state[b] * share);
      mean = loss == LOGISTIC_LOSS ? mean / (1 + mean) : mean;
      Quad weight =
          problem->weights[first + b] * (loss == SQUARED_LOSS ? CURVATURE * trained : trained);
      fit->moments[first + b] =
          (Moments){weight * (problem->wanted[first + b] - mean),
                    loss == SQUARED_LOSS ? weight : weight * mean * (1 - mean)};
    }
  }
  fit->work += (double)(examples->count * (4 + 2 * blocks));
}

static void add_to_examples(PointsFit *fit, const Numbers *examples, const double *amounts) {
  const ScoreProblem *problem = fit->problem;
  Quad *change = NEW(Quad, problem->blocks);
  for (size_t o = 0; o < problem->outputs; o++)
    change[o / QUAD][o % QUAD] =
        (float)(problem->loss == SQUARED_LOSS ? amounts[o] : exp(amounts[o]));
  change_examples(fit, examples, change);
  free(change);
}

VECTOR_KERNEL static void sum_moments(const PointsFit *fit, const Numbers *examples,
                                      Moments *sums) {
  size_t blocks = fit->problem->blocks;
  VEC_EACH (example, *examples)
    moments_add(sums, fit->moments + *example * blocks, blocks);
}

/* An output must gain what chance gives on average. */
double least_output_gain(const ScoreProblem *problem) { return problem->outputs > 1; }

static double newton_step(const PointsFit *fit, const FittedRule *rule, size_t output,
                          const Moments *sums) {
  LossKind loss = fit->problem->loss;
  double points = rule->points[output], unit = fit->units[output];
  double ridge = rule->body.count ? fit->ridges[output] : BASE_RIDGE * (loss != SQUARED_LOSS);
  ridge /= loss == LOGISTIC_LOSS ? 1 + pow(points / SURE_POINTS, 2) : 1;
  double slope = sums[output / QUAD].residual[output % QUAD] - ridge * points;
  double curvature = sums[output / QUAD].weight[output % QUAD] + ridge;
  if (curvature <= 0 ||
      (rule->body.count && points == 0 &&
       slope * slope < least_output_gain(fit->problem) * fit->dispersion * curvature))
    return 0;
  double step = slope / curvature * (loss == SOFTMAX_LOSS ? SOFTMAX_DAMPING : 1);
  step = loss == SQUARED_LOSS ? step : fmax(-LONGEST_STEP, fmin(LONGEST_STEP, step));
  return unit > 0 ? round((points + step) / unit) * unit - points : step;
}

static double step_rule(PointsFit *fit, FittedRule *rule) {
  const ScoreProblem *problem = fit->problem;
  Moments *sums = NEW(Moments, problem->blocks);
  double *steps = NEW(double, problem->outputs), longest = 0;
  sum_moments(fit, &rule->examples, sums);
  for (size_t o = 0; o < problem->outputs; o++) {
    rule->points[o] += steps[o] = newton_step(fit, rule, o, sums);
    longest = fmax(longest, fabs(steps[o]));
  }
  if (longest > 0)
    add_to_examples(fit, &rule->examples, steps);
  free(sums);
  free(steps);
  return longest;
}

void points_fit_reset(PointsFit *fit) {
  const ScoreProblem *problem = fit->problem;
  for (size_t i = 0; i < problem->source->examples * problem->blocks; i++)
    fit->state[i] = (Quad){0} + (float)(problem->loss != SQUARED_LOSS);
  VEC_EACH (rule, fit->rules)
    add_to_examples(fit, &rule->examples, rule->points);
}

static FittedRule *append_rule(PointsFit *fit, const SignedTest *body, size_t count) {
  const TestSource *source = fit->problem->source;
  FittedRule rule = {.points = NEW(double, fit->problem->outputs)};
  VEC_APPEND(rule.body, body, count);
  Word *holds = duplicate(fit->problem->known, source->words, sizeof *holds);
  VEC_EACH (test, rule.body)
    test_filter(source, *test, holds, holds);
  BITSET_EACH (example, holds, source->words)
    VEC_PUSH(rule.examples, (uint32_t)example);
  free(holds);
  VEC_PUSH(fit->rules, rule);
  return &VEC_LAST(fit->rules);
}

void points_fit_add(PointsFit *fit, const SignedTest *body, size_t count) {
  FittedRule *rule = append_rule(fit, body, count);
  for (int step = 0; step < STEPS_FOR_NEW_RULE; step++) {
    step_rule(fit, rule);
    step_rule(fit, fit->rules.items);
  }
}

PointsFit points_fit_new(const ScoreProblem *problem, const Word *training) {
  size_t cells = problem->source->examples * problem->blocks;
  PointsFit fit = {problem,
                   duplicate(training, problem->source->words, sizeof *training),
                   .state = NEW(Quad, cells),
                   .moments = NEW(Moments, cells),
                   .ridges = NEW(double, problem->outputs),
                   .units = NEW(double, problem->outputs)};
  append_rule(&fit, NULL, 0);
  points_fit_reset(&fit);
  for (int step = 0; step < STEPS_FOR_BASE; step++)
    points_fit_pass(&fit);
  points_fit_adapt(&fit);
  return fit;
}

void points_fit_drop(PointsFit *fit, size_t kept) {
  for (; fit->rules.count > kept; fit->rules.count--) {
    VEC_FREE(VEC_LAST(fit->rules).body);
    VEC_FREE(VEC_LAST(fit->rules).examples);
    free(VEC_LAST(fit->rules).points);
  }
}

void points_fit_keep(PointsFit *fit, size_t rules) {
  points_fit_drop(fit, rules);
  memcpy(fit->training, fit->problem->known, fit->problem->source->words * sizeof(Word));
  points_fit_reset(fit);
}

void points_fit_free(PointsFit *fit) {
  points_fit_drop(fit, 0);
  VEC_FREE(fit->rules);
  free(fit->training);
  free(fit->state);
  free(fit->moments);
  free(fit->ridges);
  free(fit->units);
}

/* The base goes last, as it best makes up for what the rules lose in rounding. */
double points_fit_pass(PointsFit *fit) {
  double longest = 0;
  for (size_t i = 1; i <= fit->rules.count; i++)
    longest = fmax(longest, step_rule(fit, &fit->rules.items[i % fit->rules.count]));
  return longest;
}

static double measure_dispersion(const PointsFit *fit) {
  const ScoreProblem *problem = fit->problem;
  double squares = 0, curvature = 0;
  BITSET_EACH (example, fit->training, problem->source->words)
    for (size_t i = example * problem->blocks; i < (example + 1) * problem->blocks; i++) {
      Quad residual = fit->moments[i].residual;
      squares += quad_sum(residual * residual / (problem->weights[i] + LEAST_ODDS));
      curvature += quad_sum(fit->moments[i].weight);
    }
  return curvature > 0 ? squares / curvature : 0;
}

/* Empirical Bayes: the ridge is the inverse of the points' mean square, so that it is light where
 * rules are sure and heavy where they are weak. One imagined rule starts it off; for a rare class
 * that rule is a strong one, as it must outweigh the base. */
void points_fit_adapt(PointsFit *fit) {
  const ScoreProblem *problem = fit->problem;
  fit->dispersion = measure_dispersion(fit);
  size_t together = problem->loss == SOFTMAX_LOSS ? problem->outputs : 1;
  for (size_t first = 0; first < problem->outputs; first += together) {
    double base = problem->loss == LOGISTIC_LOSS ? fit->rules.items->points[first] : 0;
    double count = 1, squares = 1 + base * base;
    for (size_t i = 1; i < fit->rules.count; i++)
      for (size_t o = first; o < first + together; o++) {
        count += fit->rules.items[i].points[o] != 0;
        squares += pow(fit->rules.items[i].points[o], 2);
      }
    double ridge = (together > 1 ? SOFTMAX_RIDGE_FACTOR : RIDGE_FACTOR) * count / squares;
    for (size_t o = first; o < first + together; o++)
      fit->ridges[o] = problem->loss == SQUARED_LOSS
                           ? ridge * fit->dispersion
                           : fmin(together > 1 ? MOST_SOFTMAX_RIDGE : MOST_RIDGE,
                                  fmax(problem->least_ridge, ridge));
  }
}

static double example_loss(LossKind loss, float state, float wanted) {
  if (loss == SQUARED_LOSS)
    return CURVATURE / 2 * (wanted - state) * (wanted - state);
  if (loss == SOFTMAX_LOSS)
    return wanted > 0 ? -logf(state) : 0;
  return logf(1 + (wanted > 0 ? 1 / state : state));
}

double points_fit_loss(const PointsFit *fit, bool held_out, double *by_output) {
  const ScoreProblem *problem = fit->problem;
  double total = 0;
  if (by_output)
    memset(by_output, 0, problem->outputs * sizeof *by_output);
  VEC_EACH (example, fit->rules.items->examples) {
    if (bitset_has(fit->training, *example) == held_out)
      continue;
    for (size_t o = 0; o < problem->outputs; o++) {
      size_t i = *example * problem->blocks + o / QUAD;
      double loss =
          problem->weights[i][o % QUAD] *
          example_loss(problem->loss, fit->state[i][o % QUAD], problem->wanted[i][o % QUAD]);
      total += loss;
      if (by_output)
        by_output[problem->loss == SOFTMAX_LOSS ? 0 : o] += loss;
    }
  }
  return total;
}
