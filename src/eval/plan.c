#include "eval/plan.h"

#include "eval/derived.h"
#include "eval/solve.h"

#include <math.h>

static const float LAST_RESORT = 1e37F;

/* A test never multiplies the work, so it comes before any literal that binds. */
static float literal_cost(const Database *database, const Rule *rule, const Literal *literal,
                          VarSet bound) {
  const Predicate *predicate = database_predicate(database, literal);
  Mode mode = literal_mode(literal, bound);
  if (!predicate_usable(predicate, mode))
    return literal_runs_on_head(predicate, rule, literal, bound) ? LAST_RESORT : INFINITY;
  float fanout = predicate_fanout(predicate, mode);
  return mode == low_bits(literal->arity) ? -1 / (1 + fanout) : fanout;
}

/* Returns the variables that are bound after the guard, if there is one. */
static inline VarSet plan_start(Database *database, const Rule *rule, VarSet given, Plan *plan) {
  plan->given = given;
  plan->length = 0;
  if (!rule->guard)
    return given;
  Literal guard = guard_literal(database, rule);
  step_compile(database, &guard, given, &plan->steps[plan->length++]);
  return given | literal_vars(&guard);
}

bool plan_fastest(Database *database, const Rule *rule, uint32_t chosen, VarSet given, Plan *plan) {
  float costs[MAX_BODY];
  VarSet vars[MAX_BODY], later[MAX_BODY], changed = ~0U;
  VarSet bound = plan_start(database, rule, given, plan);
  EACH_BIT (i, chosen)
    vars[i] = literal_vars(&rule->body[i]);
  for (size_t first = plan->length; chosen; plan->length++) {
    VarSet once = 0, twice = 0;
    EACH_BIT (i, chosen) {
      if (plan->length == first || (vars[i] & changed))
        costs[i] = literal_cost(database, rule, &rule->body[i], bound);
      later[i] = vars[i] & ~bound;
      twice |= once & later[i];
      once |= later[i];
    }
    size_t best = lowest_bit(chosen);
    float least = INFINITY;
    EACH_BIT (i, chosen) {
      /* A literal whose variables nothing else reads needs one answer only, like a test. */
      float cost = (later[i] & twice) || costs[i] >= LAST_RESORT ? costs[i] : MIN(costs[i], 0);
      if (cost <= least)
        least = cost, best = i;
    }
    if (isinf(least))
      return false;
    step_compile(database, &rule->body[best], bound, &plan->steps[plan->length]);
    changed = later[best];
    bound |= changed;
    chosen &= ~(1U << best);
  }
  return true;
}

void plan_in_order(Database *database, const Rule *rule, uint32_t chosen, VarSet given,
                   Plan *plan) {
  VarSet bound = plan_start(database, rule, given, plan);
  EACH_BIT (i, chosen) {
    Step *step = &plan->steps[plan->length++];
    step_compile(database, &rule->body[i], bound, step);
    if (has_fixed_mode(step->predicate))
      step->predicate = step->predicate->called;
    bound |= step->binds;
  }
}

bool plan_is_harmless(const Plan *plan) {
  double paths = 1, steps = 0;
  for (size_t i = 0; i < plan->length; i++) {
    if (!plan->steps[i].index)
      return false;
    paths *= plan->steps[i].index->largest_group;
    steps += paths;
  }
  return steps < MOST_STEPS;
}
