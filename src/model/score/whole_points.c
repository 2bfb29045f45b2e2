/* Rounds a fit's points to whole multiples of a unit. The rules are rounded in turn, each after a
 * Newton step, so that the later ones make up for the earlier. */
#include "model/score/points_fit.h"

/* In log-odds, or in a number's decade. */
static const double UNITS[] = {1, 0.5, 0.25, 0.2, 0.1, 0.05, 0.02, 0.01, 1e-3, 1e-4};
enum { FINEST_FOR_CLASSES = 6 };
/* Rounding may add this share to the loss, and this many nats: less than chance moves it by. */
static const double LOSS_SHARE = 0.003, NUMBER_LOSS_SHARE = 0.001, LOSS_NATS = 0.5;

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

/* Gives the next unit to each output whose loss is too high. False if there is none. */
static bool refine_units(PointsFit *fit, const double *before, const double *after, size_t level) {
  const ScoreProblem *problem = fit->problem;
  double nats = LOSS_NATS * (problem->loss == SQUARED_LOSS ? fit->dispersion : 1);
  double share = problem->loss == SQUARED_LOSS ? NUMBER_LOSS_SHARE : LOSS_SHARE;
  bool refined = false;
  for (size_t o = 0; o < problem->outputs; o++) {
    size_t judged = problem->loss == SOFTMAX_LOSS ? 0 : o;
    if (after[judged] > before[judged] * (1 + share) + nats) {
      fit->units[o] = unit_at(problem, level);
      refined = true;
    }
  }
  return refined;
}

void round_points(const Run *run, PointsFit *fit) {
  const ScoreProblem *problem = fit->problem;
  size_t outputs = problem->outputs, finest = finest_level(problem);
  double *exact = NEW(double, (fit->rules.count + 2) * outputs);
  double *before = exact + fit->rules.count * outputs, *after = before + outputs;
  points_fit_copy(fit, exact, false);
  points_fit_loss(fit, false, before);
  for (size_t o = 0; o < outputs; o++)
    fit->units[o] = unit_at(problem, 0);
  bool settled = false;
  for (size_t level = 0; !settled && !run_stopped(run); level++) {
    points_fit_pass(fit);
    points_fit_loss(fit, false, after);
    settled = level == finest || !refine_units(fit, before, after, level + 1);
    if (!settled) {
      points_fit_copy(fit, exact, true);
      points_fit_reset(fit);
    }
  }
  /* Without time to search, the finest unit is safe to round to as the points stand. */
  for (size_t o = 0; !settled && o < outputs; o++)
    fit->units[o] = unit_at(problem, finest);
  free(exact);
}
