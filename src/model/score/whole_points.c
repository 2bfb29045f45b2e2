/* Rounds a fit's points to whole multiples of a unit. The rules are rounded in turn, each after a
 * Newton step, so that the later ones make up for the earlier. */
#include "model/score/points_fit.h"

/* In log-odds, or in a number's decade. */
static const double UNITS[] = {1, 0.5, 0.25, 0.2, 0.1, 0.05, 0.02, 0.01, 1e-3, 1e-4};
enum { FINEST_FOR_CLASSES = 6 };
/* Rounding may add this share to the loss, and this many nats: less than chance moves it by. */
static const double LOSS_SHARE = 0.003, NUMBER_LOSS_SHARE = 0.001, LOSS_NATS = 0.5;
/* It may also cost this much accuracy. Coarse points tie, which the loss hardly notices. A class
 * that leads by less than UNSURE_LEAD may do so only by chance, so that part is no loss. */
static const double MOST_REGRET = 0.001, UNSURE_LEAD = 0.1;
/* Odds within this factor are equal, but for the error of floats. */
static const float TIED_ODDS = 1.001F;

/* A fit before rounding. */
typedef struct {
  double *points, *losses;
  Quad *odds;
} ExactFit;

static double unit_at(const ScoreProblem *problem, size_t level) {
  return UNITS[level] * problem->decade / problem->scale;
}

static size_t finest_level(const ScoreProblem *problem) {
  return problem->loss == SQUARED_LOSS ? COUNT_OF(UNITS) - 1 : FINEST_FOR_CLASSES;
}

void points_fit_copy(PointsFit *fit, double *saved, bool restore) {
  size_t outputs = fit->problem->outputs;
  VEC_EACH (rule, fit->rules) {
    memcpy(restore ? rule->points : saved, restore ? saved : rule->points, outputs * sizeof *saved);
    saved += outputs;
  }
}

/* How much less likely the class that `rounded` predicts is than the likeliest, by the `exact`
 * odds. Both are those of one example. Of tied classes, the least likely counts. */
static float decision_regret(const ScoreProblem *problem, const Quad *exact, const Quad *rounded,
                             size_t output) {
  if (problem->loss == LOGISTIC_LOSS) {
    float odds = exact[output / QUAD][output % QUAD], lead = (odds - 1) / (odds + 1);
    return fmaxf(0, rounded[output / QUAD][output % QUAD] > TIED_ODDS ? -lead : lead);
  }
  float likeliest = 0, highest = 0, chosen = 1;
  for (size_t o = 0; o < problem->outputs; o++) {
    likeliest = fmaxf(likeliest, exact[o / QUAD][o % QUAD]);
    highest = fmaxf(highest, rounded[o / QUAD][o % QUAD]);
  }
  for (size_t o = 0; o < problem->outputs; o++)
    if (TIED_ODDS * rounded[o / QUAD][o % QUAD] > highest)
      chosen = fminf(chosen, exact[o / QUAD][o % QUAD]);
  return likeliest - chosen;
}

/* The accuracy that rounding is expected to lose. Counting the errors would measure mostly chance.
 */
static double mean_regret(const PointsFit *fit, const ExactFit *exact, size_t output) {
  const ScoreProblem *problem = fit->problem;
  double total = 0, regret = 0;
  BITSET_EACH (example, fit->training, problem->source->words) {
    size_t first = example * problem->blocks;
    double weight = problem->weights[first + output / QUAD][output % QUAD];
    total += weight;
    regret +=
        weight * fmax(0, decision_regret(problem, exact->odds + first, fit->state + first, output) -
                             UNSURE_LEAD);
  }
  return total > 0 ? regret / total : 0;
}

/* Gives the next unit to each output that rounding harms. False if there is none. The classes of
 * one response are judged together. */
static bool refine_units(PointsFit *fit, const ExactFit *exact, size_t level) {
  const ScoreProblem *problem = fit->problem;
  double nats = LOSS_NATS * (problem->loss == SQUARED_LOSS ? fit->dispersion : 1);
  double share = problem->loss == SQUARED_LOSS ? NUMBER_LOSS_SHARE : LOSS_SHARE;
  double *losses = NEW(double, problem->outputs);
  points_fit_loss(fit, false, losses);
  bool refined = false, harmed = false;
  for (size_t o = 0; o < problem->outputs; o++) {
    if (!o || problem->loss != SOFTMAX_LOSS)
      harmed = losses[o] > exact->losses[o] * (1 + share) + nats ||
               (problem->loss != SQUARED_LOSS && mean_regret(fit, exact, o) > MOST_REGRET);
    if (harmed)
      fit->units[o] = unit_at(problem, level);
    refined |= harmed;
  }
  free(losses);
  return refined;
}

void round_points(const Run *run, PointsFit *fit) {
  const ScoreProblem *problem = fit->problem;
  size_t outputs = problem->outputs, finest = finest_level(problem);
  ExactFit exact = {
      NEW(double, fit->rules.count *outputs), NEW(double, outputs),
      duplicate(fit->state, problem->source->examples * problem->blocks, sizeof(Quad))};
  points_fit_copy(fit, exact.points, false);
  points_fit_loss(fit, false, exact.losses);
  for (size_t o = 0; o < outputs; o++)
    fit->units[o] = unit_at(problem, 0);
  bool settled = false;
  for (size_t level = 0; !settled && !run_stopped(run); level++) {
    points_fit_pass(fit);
    settled = level == finest || !refine_units(fit, &exact, level + 1);
    if (!settled) {
      points_fit_copy(fit, exact.points, true);
      points_fit_reset(fit);
    }
  }
  /* Without time to search, the finest unit is safe to round to as the points stand. */
  for (size_t o = 0; !settled && o < outputs; o++)
    fit->units[o] = unit_at(problem, finest);
  free(exact.points);
  free(exact.losses);
  free(exact.odds);
}
