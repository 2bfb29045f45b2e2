/* Learns a score a rule at a time, and chooses how many to keep by cross-validation.
 *
 * The fit to all examples and the fits to the folds advance together, so that the search can end
 * soon after the held-out loss stops falling, and has a score whenever it is stopped. */
#include "model/score/next_rule.h"

#include "base/hash.h"
#include "base/numbers.h"
#include "runtime/threads.h"

enum {
  FOLDS = 5,
  ENOUGH_HELD_OUT = 2400, /* examples; more folds than give these would add only time */
  /* With so many examples times outputs, one fit holds out a tenth and finds the rules too. */
  LARGE_PROBLEM = 150000,
  LARGE_FOLDS = 10,
  FEWEST_TO_VALIDATE = 30, /* with fewer examples, a rule need only gain more than chance would */
  PATIENCE = 16,           /* turns without progress, and a quarter of those before them */
  FEWEST_TURNS = 40,       /* that the bound on work allows */
  MOST_OUTPUTS_GROWN = 64, /* in the first turn; later turns grow tests for one each */
  REFIT_GROWTH = 16,       /* all points are fitted again once the rules have grown by this part */
  EARLY_PASSES = 4,
  FINAL_PASSES = 30
};
/* In steps of about a nanosecond, at --effort 1. */
static const double MOST_WORK = 3e9;
/* See best_turn(). Each of the first rules must take a thousandth off the loss, and later ones
 * less. */
static const double SIZE_COST = 0.1, SIZE_SCALE = 100, NEGLIGIBLE_LOSS = 0.04;
/* With fewer examples of a class, and this share of the loss left, the held-out loss is too noisy
 * to choose by. A fixed number of heavily shrunk rules then ranks better than the few that it
 * picks. */
static const double FEW_OF_A_CLASS = 128, NOISY_LOSS = 0.35, SHRUNK_RIDGE = 6;
enum { SHRUNK_RULES = 24 };
/* Their held-out loss may be this many times the usual score's, which was picked as the least of
 * many, and must be below this share of the loss without rules. */
static const double SHRUNK_TOLERANCE = 1.05, SHRUNK_LOSS = 0.98;
static const double CONVERGED = 0.002, NEARLY_CONVERGED = 0.02;

typedef struct {
  size_t rules, literals; /* SIZE_MAX for no bound */
} ScoreBounds;

typedef struct {
  PointsFit fit;
  ScoreBounds left;
  size_t refitted; /* how many rules it had when all their points were last fitted */
  double held_out_loss;
} FoldFit;

/* After a turn. */
typedef struct {
  size_t rules; /* of the first fit, with the base */
  double loss;  /* held out */
} ScoreTurn;

typedef struct {
  Run *run;
  TestSource *source;
  ScoreProblem problem;
  TestBins bins;
  VEC(FoldFit) fits; /* the first gives the score */
  bool validates, is_shrunk;
  VEC(ScoreTurn) turns;
  double *best_points; /* of the first fit, after the best turn */
} ScoreLearner;

typedef struct {
  float stratum;
  uint32_t shuffle, example;
} DealtExample;

static int by_stratum(const void *a, const void *b) {
  const DealtExample *first = a, *second = b;
  if (first->stratum != second->stratum)
    return COMPARE(first->stratum, second->stratum);
  return first->shuffle != second->shuffle ? COMPARE(first->shuffle, second->shuffle)
                                           : COMPARE(first->example, second->example);
}

/* The known examples in an order that spreads each class, or each range of a number, evenly over
 * the folds. */
static DealtExample *deal_examples(const ScoreLearner *learner, size_t count) {
  const ScoreProblem *problem = &learner->problem;
  DealtExample *dealt = NEW(DealtExample, count), *next = dealt;
  BITSET_EACH (example, problem->known, learner->source->words) {
    uint64_t key[] = {(uint64_t)learner->run->options.seed, example};
    *next = (DealtExample){0, (uint32_t)(hash_bytes(key, sizeof key) >> 32), (uint32_t)example};
    for (size_t o = 0; o < problem->outputs; o++)
      next->stratum +=
          (float)(o + 1) * problem->wanted[example * problem->blocks + o / QUAD][o % QUAD];
    next++;
  }
  qsort(dealt, count, sizeof *dealt, by_stratum);
  return dealt;
}

static void add_fit(ScoreLearner *learner, const Word *training, ScoreBounds bounds) {
  FoldFit fold = {points_fit_new(&learner->problem, training), .left = bounds};
  fold.held_out_loss = points_fit_loss(&fold.fit, true, NULL);
  VEC_PUSH(learner->fits, fold);
}

static void start_fits(ScoreLearner *learner, ScoreBounds bounds) {
  const ScoreProblem *problem = &learner->problem;
  size_t words = learner->source->words, count = bitset_count(problem->known, words);
  bool large = count * problem->outputs >= LARGE_PROBLEM && count >= (size_t)2 * ENOUGH_HELD_OUT;
  if (!large)
    add_fit(learner, problem->known, bounds);
  learner->validates = count >= FEWEST_TO_VALIDATE;
  if (!learner->validates)
    return;
  size_t folds = large ? LARGE_FOLDS : FOLDS;
  size_t used = large ? 1 : MIN(folds, (ENOUGH_HELD_OUT * folds + count - 1) / count);
  DealtExample *dealt = deal_examples(learner, count);
  for (size_t fold = 0; fold < used && (!learner->fits.count || !run_stopped(learner->run));
       fold++) {
    Word *training = duplicate(problem->known, words, sizeof *training);
    for (size_t i = fold; i < count; i += folds)
      bitset_remove(training, dealt[i].example);
    add_fit(learner, training, bounds);
    free(training);
  }
  free(dealt);
}

static void grow_tests(ScoreLearner *learner, size_t output) {
  const PointsFit *fit = &learner->fits.items->fit;
  size_t examples = learner->source->examples;
  double *residuals = NEW(double, 2 * examples), *weights = residuals + examples;
  for (size_t i = 0; i < examples; i++) {
    const Moments *own = &fit->moments[i * learner->problem.blocks + output / QUAD];
    residuals[i] = own->residual[output % QUAD];
    weights[i] = own->weight[output % QUAD];
  }
  learner->source->grow(learner->source,
                        &(TestRequest){fit->training, residuals, weights, NULL, 0});
  free(residuals);
}

static void gather_tests(ScoreLearner *learner) {
  size_t outputs = learner->problem.outputs, turn = learner->turns.count - 1;
  for (size_t i = 0; learner->source->grow && i < (turn ? 1 : MIN(outputs, MOST_OUTPUTS_GROWN));
       i++)
    grow_tests(learner, (turn + i) % outputs);
  bins_update(&learner->bins, learner->source, learner->problem.known, outputs);
}

static bool has_room(ScoreBounds left) { return left.rules && left.literals > 1; }

/* What is left unfitted would pass for the gain of a new rule. The first few leave the most. */
static void refit(FoldFit *fold) {
  size_t passes = fold->fit.rules.count < REFIT_GROWTH ? EARLY_PASSES : 1;
  while (passes-- && points_fit_pass(&fold->fit) > NEARLY_CONVERGED)
    continue;
  points_fit_adapt(&fold->fit);
  fold->refitted = fold->fit.rules.count;
}

/* Refitting every rule takes longer the more there are, so it is done ever more rarely. */
static void advance_fit(void *data, size_t index, size_t worker) {
  (void)worker;
  const ScoreLearner *learner = data;
  FoldFit *fold = &learner->fits.items[index];
  if (!has_room(fold->left) || run_stopped(learner->run))
    return;
  size_t max_body = (size_t)learner->run->options.max_body;
  size_t most = MIN(fold->left.literals - 1, max_body ? max_body : SIZE_MAX);
  ScoreBody body = find_next_rule(&fold->fit, &learner->bins, most, learner->turns.count);
  bool found = body.count && (learner->validates || body.merit > 0);
  if (found) {
    points_fit_add(&fold->fit, body.tests, body.count);
    fold->left = (ScoreBounds){fold->left.rules - 1, fold->left.literals - 1 - body.size};
  }
  if (!found || fold->fit.rules.count > fold->refitted + fold->refitted / REFIT_GROWTH)
    refit(fold);
  fold->held_out_loss = points_fit_loss(&fold->fit, true, NULL);
}

/* A rule must earn its place, by taking a share off the held-out loss. Once next to nothing is
 * left of the loss at the start, no share of it is enough. */
static size_t best_turn(const ScoreLearner *learner) {
  const ScoreTurn *turns = learner->turns.items;
  if (learner->is_shrunk)
    return learner->turns.count - 1;
  double least = INFINITY, negligible = NEGLIGIBLE_LOSS * turns->loss;
  /* A rule for one of many labels can change only that label's part of the loss. */
  double labels = learner->problem.loss == LOGISTIC_LOSS ? (double)learner->problem.outputs : 1;
  size_t best = 0;
  for (size_t i = 0; i < learner->turns.count; i++) {
    double cost =
        log(turns[i].loss + negligible) + SIZE_COST / labels * log1p((double)i / SIZE_SCALE);
    best = cost < least ? i : best;
    least = fmin(least, cost);
  }
  return best;
}

static void record_turn(ScoreLearner *learner) {
  ScoreTurn turn = {learner->fits.items->fit.rules.count, 0};
  VEC_EACH (fold, learner->fits)
    turn.loss += fold->held_out_loss;
  if (!learner->validates)
    turn.loss = points_fit_loss(&learner->fits.items->fit, false, NULL);
  VEC_PUSH(learner->turns, turn);
  if (best_turn(learner) == learner->turns.count - 1) {
    free(learner->best_points);
    learner->best_points = NEW(double, turn.rules * learner->problem.outputs);
    points_fit_copy(&learner->fits.items->fit, learner->best_points, false);
  }
}

static bool goes_on(const ScoreLearner *learner, double most_work) {
  size_t turn = learner->turns.count - 1, best = best_turn(learner);
  double work = 0;
  VEC_EACH (fold, learner->fits)
    work += fold->fit.work;
  return !run_stopped(learner->run) && has_room(learner->fits.items->left) &&
         turn < (learner->is_shrunk ? SHRUNK_RULES : best + PATIENCE + best / 4) &&
         (work < most_work || turn < FEWEST_TURNS);
}

/* A stopped run has no time to fit fewer rules again, so it takes the points that they had then. */
static void finish_fit(ScoreLearner *learner, PointsFit *fit, double most_work) {
  size_t rules = learner->turns.items[best_turn(learner)].rules;
  if (run_stopped(learner->run)) {
    points_fit_drop(fit, rules);
    points_fit_copy(fit, learner->best_points, true);
  } else
    points_fit_keep(fit, rules);
  double enough = fit->work + most_work / 10, longest = INFINITY;
  for (int pass = 0; pass < FINAL_PASSES && longest > CONVERGED && !run_stopped(learner->run) &&
                     (pass < 3 || fit->work < enough);
       pass++) {
    longest = points_fit_pass(fit);
    points_fit_adapt(fit);
  }
  round_points(learner->run, fit);
}

/* Whole points, or for a number its amount, without the error of binary fractions. */
static double points_of(const PointsFit *fit, const FittedRule *rule, size_t output) {
  const ScoreProblem *problem = fit->problem;
  double whole = round(rule->points[output] / fit->units[output]) + 0;
  if (problem->loss != SQUARED_LOSS)
    return whole;
  char *digits = format_string("%.14g", whole * fit->units[output] * problem->scale +
                                            (rule->body.count ? 0 : problem->centre));
  double amount = strtod(digits, NULL);
  free(digits);
  return amount;
}

/* `places` has the score's output for each of the fit's. Takes what it adds off `left`. */
static void add_to_score(const PointsFit *fit, const uint32_t *places, Score *score,
                         ScoreBounds *left) {
  const ScoreProblem *problem = fit->problem;
  for (size_t o = 0; o < problem->outputs; o++) {
    score->base[places[o]] = points_of(fit, fit->rules.items, o);
    score->unit[places[o]] = problem->loss == SQUARED_LOSS ? 1 : fit->units[o];
  }
  for (size_t i = 1; i < fit->rules.count; i++) {
    const FittedRule *fitted = &fit->rules.items[i];
    ScoreRule rule = {.points = NEW(double, score->outputs)};
    bool counts = false;
    for (size_t o = 0; o < problem->outputs; o++)
      counts |= (rule.points[places[o]] = points_of(fit, fitted, o)) != 0;
    if (!counts) {
      free(rule.points);
      continue;
    }
    VEC_APPEND(rule.body, fitted->body.items, fitted->body.count);
    VEC_PUSH(score->rules, rule);
    *left = (ScoreBounds){left->rules - 1, left->literals - 1};
    VEC_EACH (test, rule.body)
      left->literals -= problem->source->tests.items[test_number(*test)].size;
  }
}

/* Responses that share rules, and the score's outputs that are theirs. */
typedef struct {
  VEC(Response) responses;
  Numbers places;
} ResponseGroup;

static void add_rules(ScoreLearner *learner, ScoreBounds bounds, double most_work) {
  start_fits(learner, bounds);
  for (record_turn(learner); goes_on(learner, most_work); record_turn(learner)) {
    gather_tests(learner);
    parallel_for(learner->run, learner->fits.count, advance_fit, learner);
  }
}

static void drop_fits(ScoreLearner *learner) {
  VEC_EACH (fold, learner->fits)
    points_fit_free(&fold->fit);
  VEC_FREE(learner->fits);
  VEC_FREE(learner->turns);
}

static bool is_small_and_noisy(const ScoreLearner *learner) {
  const ScoreProblem *problem = &learner->problem;
  size_t best = best_turn(learner), counts[2] = {0};
  if (problem->loss != LOGISTIC_LOSS || problem->outputs > 1 || !learner->validates ||
      best >= SHRUNK_RULES || learner->run->options.max_rules || learner->run->options.max_literals)
    return false;
  BITSET_EACH (example, problem->known, learner->source->words)
    counts[problem->wanted[example][0] > 0]++;
  return (double)MIN(counts[0], counts[1]) < FEW_OF_A_CLASS &&
         learner->turns.items[best].loss > NOISY_LOSS * learner->turns.items->loss;
}

static void start_again(ScoreLearner *learner, bool is_shrunk, double least_ridge) {
  drop_fits(learner);
  learner->is_shrunk = is_shrunk;
  learner->problem.least_ridge = least_ridge;
}

/* The shrunk rules are not kept where a few rules are plainly right, or where none help. */
static void try_shrinking(ScoreLearner *learner, ScoreBounds bounds, double most_work) {
  double usual_ridge = learner->problem.least_ridge;
  double to_beat = fmin(learner->turns.items[best_turn(learner)].loss * SHRUNK_TOLERANCE,
                        learner->turns.items->loss * SHRUNK_LOSS);
  start_again(learner, true, SHRUNK_RIDGE);
  add_rules(learner, bounds, most_work);
  if (VEC_LAST(learner->turns).loss < to_beat || run_stopped(learner->run))
    return;
  start_again(learner, false, usual_ridge);
  add_rules(learner, bounds, most_work);
}

/* The group may use one of so many `shares` of what is `left`. */
static void learn_group(Run *run, TestSource *source, const ResponseGroup *group, size_t shares,
                        Score *score, ScoreBounds *left) {
  ScoreLearner learner = {
      run, source,
      .problem = score_problem_new(source, group->responses.items, group->responses.count)};
  double most_work = MOST_WORK * run->options.effort;
  ScoreBounds bounds = {left->rules / shares, left->literals / shares};
  add_rules(&learner, bounds, most_work);
  if (is_small_and_noisy(&learner) && !run_stopped(run))
    try_shrinking(&learner, bounds, most_work);
  finish_fit(&learner, &learner.fits.items->fit, most_work);
  add_to_score(&learner.fits.items->fit, group->places.items, score, left);
  drop_fits(&learner);
  free(learner.best_points);
  bins_free(&learner.bins);
  score_problem_free(&learner.problem);
}

void score_learn(Run *run, TestSource *source, const Response *responses, size_t count,
                 size_t fixed, Score *score) {
  *score = (Score){0};
  ResponseGroup *groups = NEW(ResponseGroup, count), *end = groups, *labels = NULL;
  for (const Response *response = responses; response < responses + count; response++) {
    bool is_label = response->classes == 1 || response->classes == 2;
    ResponseGroup *group = is_label && labels ? labels : end++;
    labels = is_label ? group : labels;
    VEC_PUSH(group->responses, *response);
    for (size_t i = 0; i < response_outputs(response); i++)
      VEC_PUSH(group->places, (uint32_t)score->outputs++);
  }
  score->base = NEW(double, score->outputs);
  score->unit = NEW(double, score->outputs);
  const Options *options = &run->options;
  ScoreBounds left = {options->max_rules ? (size_t)options->max_rules : SIZE_MAX,
                      options->max_literals ? MAX((size_t)options->max_literals, fixed) - fixed
                                            : SIZE_MAX};
  for (ResponseGroup *group = groups; group < end; group++) {
    learn_group(run, source, group, (size_t)(end - group), score, &left);
    VEC_FREE(group->responses);
    VEC_FREE(group->places);
  }
  free(groups);
}

void score_free(Score *score) {
  VEC_EACH (rule, score->rules) {
    VEC_FREE(rule->body);
    free(rule->points);
  }
  VEC_FREE(score->rules);
  free(score->base);
  free(score->unit);
}
