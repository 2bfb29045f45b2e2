/* Variables that a further literal must read.
 *
 * Take a set X of a body's variables, and the literals that have one: the core. Its border is its
 * other variables, with the rest of the head. Let a rule add only literals without X to the body,
 * and prove a positive with some values on the border. If the core proves a negative with the same
 * values, so does the rule, as its other literals hold unchanged. So a consistent rule of that kind
 * covers only the positives that have a border of their own. If those are not worth its size, then
 * every wanted rule has a further literal with X.
 *
 * X starts as the variables with the most values, which tend to name an example or its objects. The
 * search then does not try ways to compute something of a colour or a coordinate, until that could
 * tell the examples apart. */
#include "eval/coverage.h"
#include "search/flat/pricer.h"

typedef struct {
  Pricer *pricer;
  BodyNode *node;
  const Rule *rule;
  VarSet vars[MAX_BODY];
  uint32_t values[MAX_VARS]; /* in each variable's domain */
  long last_work;            /* of the solver */
} Separation;

static void describe_variables(Separation *separation) {
  const NumberedTask *task = separation->pricer->pricing->numbered;
  const Rule *rule = separation->rule;
  for (size_t n = 0; n <= rule->length; n++) {
    const Literal *literal = n < rule->length ? &rule->body[n] : &task->is_negative;
    const DenseRelation *relation = &task->facts->relations.items[literal->predicate];
    for (size_t i = 0; i < literal->arity; i++)
      separation->values[literal->args[i]] = relation->domains[i]->values;
    if (n < rule->length)
      separation->vars[n] = literal_vars(literal);
  }
}

static uint32_t most_values(const Separation *separation, VarSet vars) {
  uint32_t most = 0;
  EACH_BIT (variable, vars)
    most = MAX(most, separation->values[variable]);
  return most;
}

/* Moves the variables with so many values from the border into the set, until none is left. */
static void widen(const Separation *separation, uint32_t values, VarSet *set, VarSet *border) {
  for (VarSet before = ~*set; before != *set;) {
    before = *set;
    EACH_BIT (variable, *border)
      *set |= (VarSet)(separation->values[variable] >= values) << variable;
    for (size_t i = 0; i < separation->rule->length; i++)
      *border |= separation->vars[i] & *set ? separation->vars[i] : 0;
    *border &= ~*set;
  }
}

/* Plans the search for a negative that the core proves, given the border. */
static void plan_core(Separation *separation, VarSet set, VarSet border, DensePlan *plan) {
  const NumberedTask *task = separation->pricer->pricing->numbered;
  Rule core;
  core.body[0] = task->is_negative;
  core.length = 1;
  for (size_t i = 0; i < separation->rule->length; i++)
    if (separation->vars[i] & set)
      core.body[core.length++] = separation->rule->body[i];
  separation->pricer->solver.work +=
      dense_plan(task->facts, &core, (uint32_t)low_bits(core.length), border, plan);
}

/* Whether the positives with a border of their own are too few. False also if the work runs out. */
static bool is_needed(Separation *separation, VarSet set, VarSet border) {
  Pricer *pricer = separation->pricer;
  const Rule *rule = separation->rule;
  Word cover = separation->node->cover, own = 0, shared = 0;
  DensePlan core, body;
  plan_core(separation, set, border, &core);
  pricer->solver.work += dense_plan(pricer->pricing->numbered->facts, rule,
                                    (uint32_t)low_bits(rule->length), rule_head_vars(rule), &body);
  body.unless = &core;
  EACH_BIT (i, cover) {
    if (pricer->solver.work >= separation->last_work)
      return false;
    uint32_t values[MAX_VARS];
    body.most_work = separation->last_work - pricer->solver.work;
    bind_example(searched_positive(pricer, i), rule->head.arity, values);
    *(dense_solve(&pricer->solver, &body, values) == NO ? &shared : &own) |= BIT(i);
    if (worth_its_price(pricer, own, rule->length + 1U))
      return false;
    if (!worth_its_price(pricer, cover & ~shared, rule->length + 1U))
      return true;
  }
  return false;
}

/* The test is worth more, the larger the search below the node. */
static long allowed_work(const Pricer *pricer, const BodyNode *node) {
  const Tuning *tuning = &pricer->run->tuning;
  long work = tuning->separation_work * (long)pricer->moves.count;
  for (unsigned length = node->draft.rule.length + 2U;
       length <= pricer->pricing->longest && worth_its_price(pricer, node->cover, length) &&
       work < tuning->longest_turn;
       length++)
    work *= tuning->separation_growth;
  return work;
}

static bool some_move_avoids(const Pricer *pricer, VarSet set) {
  VEC_EACH (move, pricer->moves)
    if (!(move->uses & set))
      return true;
  return false;
}

void find_needed_variables(Pricer *pricer, BodyNode *node) {
  const NumberedTask *task = pricer->pricing->numbered;
  const Rule *rule = &node->draft.rule;
  if (!task || !task->is_negative.arity || rule->length == MAX_BODY ||
      !pruning_on(pricer->run, PRUNE_SEPARATION))
    return;
  /* Whatever adds to this body without the set also adds to its parent so. */
  if (node->parent->needed &&
      !(literal_vars(&rule->body[rule->length - 1]) & node->parent->needed)) {
    node->needed = node->parent->needed;
    return;
  }
  Separation separation;
  separation.pricer = pricer;
  separation.node = node;
  separation.rule = rule;
  separation.last_work = pricer->solver.work + allowed_work(pricer, node);
  describe_variables(&separation);
  VarSet set = 0, border = rule_head_vars(rule);
  while (border && !node->needed) {
    widen(&separation, most_values(&separation, border), &set, &border);
    if (!some_move_avoids(pricer, set))
      return;
    if (is_needed(&separation, set, border))
      node->needed = set;
  }
}
