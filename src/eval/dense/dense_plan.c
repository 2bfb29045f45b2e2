/* The variable with the fewest values to try comes next. Every literal that has it then narrows
 * those, even if it has other unbound variables: so a dead end shows early. */
#include "eval/dense/dense_plan.h"

#include <math.h>

/* Nanoseconds to start a plan, and to add a probe to it. */
enum { PLAN_WORK = 20, PROBE_WORK = 18 };

/* A variable that no bound one restricts multiplies the bindings, so it should wait. */
static const float UNATTACHED_PENALTY = 8;

static inline Mode positions_of(const Literal *literal, size_t variable) {
  return literal_mode(literal, 1U << variable);
}

static inline void probe_compile(DenseFacts *facts, const Literal *literal, Mode bound, Mode wanted,
                                 Probe *probe) {
  const ValueTable *table =
      value_table(facts, &facts->relations.items[literal->predicate], bound, wanted);
  *probe = (Probe){table->entries, table->words, .variable = literal->args[lowest_bit(wanted)],
                   .predicate = literal->predicate};
  size_t count = 0;
  EACH_BIT (i, bound) {
    probe->strides[count] = table->strides[i];
    probe->keys[count++] = literal->args[i];
  }
  probe->key_count = (uint8_t)count;
}

static inline void compile_ground(DenseFacts *facts, const Literal *literal, Probe *probe) {
  Mode wanted = 1U << facts->relations.items[literal->predicate].narrowest;
  probe_compile(facts, literal, (Mode)low_bits(literal->arity) & ~wanted, wanted, probe);
}

bool dense_test_compile(DenseFacts *facts, const Literal *literal, VarSet given, DenseTest *test) {
  Word seen = 0, repeated = 0;
  Mode bound = 0;
  for (size_t i = 0; i < literal->arity; i++) {
    Word variable = BIT(literal->args[i]);
    bound |= (Mode)((given & variable) != 0) << i;
    repeated |= seen & variable;
    seen |= variable & ~(Word)given;
  }
  test->values = 0;
  if (!seen) {
    compile_ground(facts, literal, &test->probe);
    return true;
  }
  Mode wanted = positions_of(literal, lowest_bit(repeated ? repeated : seen));
  probe_compile(facts, literal, bound, wanted, &test->probe);
  /* With the number for values in no fact, which no entry has, it is never empty. */
  test->values =
      low_bits(facts->relations.items[literal->predicate].domains[lowest_bit(wanted)]->values + 1);
  return !(repeated & (repeated - 1));
}

typedef struct {
  DenseFacts *facts;
  const Literal *body;
  DensePlan *plan;
  Probe *next;
  VarSet bound;
  uint32_t holders[MAX_VARS];         /* the literals that have a variable, */
  uint8_t places[MAX_VARS][MAX_BODY]; /* and at which positions */
  const Domain *domains[MAX_VARS];
  VarSet vars[MAX_BODY];
  Mode modes[MAX_BODY];
} DensePlanner;

/* The values that are left to try, for each literal that will test them. */
static inline float variable_cost(const DensePlanner *planner, size_t variable) {
  float all = (float)planner->domains[variable]->values + 1, left = all, tests = 0;
  Mode attached = 0;
  EACH_BIT (i, planner->holders[variable]) {
    const DenseRelation *relation = &planner->facts->relations.items[planner->body[i].predicate];
    float distinct = relation->distinct[lowest_bit(planner->places[variable][i])];
    left *= MIN(distinct, relation->fanouts[planner->modes[i]]) / all;
    attached |= planner->modes[i];
    tests++;
  }
  return (attached || left <= 1 ? left : left * UNATTACHED_PENALTY) / tests;
}

/* Returns the variables that share a literal with it. */
static inline VarSet add_level(DensePlanner *planner, size_t variable) {
  const Domain *domain = planner->domains[variable];
  DenseLevel level = {planner->next, .values = low_bits(domain->values),
                      .variable = (uint8_t)variable, .wide = domain_is_wide(domain)};
  VarSet neighbours = 0;
  EACH_BIT (i, planner->holders[variable]) {
    Mode wanted = planner->places[variable][i];
    probe_compile(planner->facts, &planner->body[i], planner->modes[i], wanted, planner->next);
    if (planner->modes[i] || level.wide)
      planner->next++;
    else
      level.values &= probe_word(planner->next, &(uint32_t){0});
    planner->modes[i] |= wanted;
    neighbours |= planner->vars[i];
  }
  level.end = planner->next;
  level.reads = neighbours & planner->bound;
  planner->plan->levels[planner->plan->length++] = level;
  planner->bound |= 1U << variable;
  return neighbours;
}

/* Returns its unbound variables. Those in `seen` are in an earlier literal. */
static inline VarSet note_literal(DensePlanner *planner, size_t index, VarSet seen) {
  const Literal *literal = &planner->body[index];
  const DenseRelation *relation = &planner->facts->relations.items[literal->predicate];
  VarSet vars = 0;
  Mode mode = 0;
  for (size_t i = 0; i < literal->arity; i++) {
    size_t variable = literal->args[i];
    uint8_t *places = &planner->places[variable][index];
    *places = (uint8_t)((vars >> variable & 1 ? *places : 0) | BIT(i));
    planner->holders[variable] =
        ((seen | vars) >> variable & 1 ? planner->holders[variable] : 0) | 1U << index;
    planner->domains[variable] = relation->domains[i];
    mode |= (planner->bound >> variable & 1) << i;
    vars |= 1U << variable;
  }
  planner->vars[index] = vars;
  planner->modes[index] = mode;
  if (!(vars & ~planner->bound))
    compile_ground(planner->facts, literal, planner->next++);
  return vars & ~planner->bound;
}

VECTOR_KERNEL long dense_plan(DenseFacts *facts, const Rule *rule, uint32_t chosen, VarSet given,
                              DensePlan *plan) {
  DensePlanner planner;
  planner.facts = plan->facts = facts;
  planner.bound = plan->given = given;
  planner.body = rule->body;
  planner.plan = plan;
  plan->unless = NULL;
  plan->most_work = 0;
  planner.next = plan->probes;
  VarSet seen = 0, shared = 0;
  EACH_BIT (i, chosen) {
    VarSet vars = note_literal(&planner, i, seen);
    shared |= seen & vars;
    seen |= vars;
  }
  plan->tests = (size_t)(planner.next - plan->probes);
  plan->length = 0;
  float costs[MAX_VARS];
  for (VarSet left = shared, changed = shared; left; left &= ~planner.bound) {
    size_t best = lowest_bit(left);
    float least = INFINITY;
    EACH_BIT (variable, left & (left - 1) ? left : 0) {
      if (changed >> variable & 1)
        costs[variable] = variable_cost(&planner, variable);
      if (costs[variable] < least)
        least = costs[variable], best = variable;
    }
    changed = add_level(&planner, best);
  }
  /* The probes of the others have shown that a variable of one literal has a value. */
  EACH_BIT (variable, seen & ~shared)
    add_level(&planner, variable);
  return PLAN_WORK + PROBE_WORK * (planner.next - plan->probes + (long)plan->length);
}
