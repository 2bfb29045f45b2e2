/* A conjunction of literals, ordered and compiled for calling. */
#ifndef LAKATOS_EVAL_PLAN_H
#define LAKATOS_EVAL_PLAN_H

#include "eval/database.h"

typedef struct {
  Literal literal;
  Predicate *predicate;
  const Index *index; /* NULL for a computed predicate */
  VarSet reads, binds;
  uint16_t binding, repeating; /* positions where a variable is first met, and met again */
  uint8_t sources[MAX_ARITY];  /* the variables at the bound positions */
} Step;

typedef struct {
  size_t length;
  VarSet given;
  Step steps[MAX_BODY + 1]; /* a guard comes first */
} Plan;

static inline void step_compile(Database *database, const Literal *literal, VarSet bound,
                                Step *step) {
  *step = (Step){.literal = *literal, .predicate = database_predicate(database, literal)};
  Mode mode = 0;
  for (size_t i = 0, keys = 0; i < literal->arity; i++) {
    VarSet variable = 1U << literal->args[i];
    if (bound & variable) {
      mode |= 1U << i;
      step->reads |= variable;
      step->sources[keys++] = literal->args[i];
    } else {
      *(step->binds & variable ? &step->repeating : &step->binding) |= (uint16_t)(1U << i);
      step->binds |= variable;
    }
  }
  if (step->predicate->signature.facts)
    step->index = index_of(step->predicate, mode);
}

/* Whether a literal whose mode is order-dependent has a usable one once the head's variables are
 * bound too, as an example binds them. */
static inline bool literal_runs_on_head(const Predicate *predicate, const Rule *rule,
                                        const Literal *literal, VarSet bound) {
  return predicate->modes[literal_mode(literal, bound)].order_dependent &&
         predicate->modes[literal_mode(literal, bound | rule_head_vars(rule))].usable;
}

/* Plans the body literals in the set `chosen`, cheapest first, with the variables `given` bound.
 * False if no order of them can be called. */
bool plan_fastest(Database *database, const Rule *rule, uint32_t chosen, VarSet given, Plan *plan);
/* The same as Prolog runs them, in the order in which they stand. */
void plan_in_order(Database *database, const Rule *rule, uint32_t chosen, VarSet given, Plan *plan);

static inline void plan_as_written(Database *database, const Rule *rule, Plan *plan) {
  plan_in_order(database, rule, (uint32_t)low_bits(rule->length), rule_head_vars(rule), plan);
}

/* Whether the plan is sure to end without an error, well within the limit on steps. */
bool plan_is_harmless(const Plan *plan);

#endif
