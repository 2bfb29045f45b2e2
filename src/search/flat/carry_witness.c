/* Carrying witnesses from a body to the body with one more literal. */
#include "eval/coverage.h"
#include "search/flat/pricer.h"

void extension_start(Extension *extension, Pricer *pricer, const Rule *rule, size_t old_vars) {
  extension->pricer = pricer;
  extension->rule = rule;
  extension->has_part = extension->has_whole = false;
  step_compile(pricer->solver.database, &rule->body[rule->length - 1], (VarSet)low_bits(old_vars),
               &extension->step);
}

static inline void load(const Extension *extension, Witness witness, Term *values) {
  size_t count = extension->rule->variables - count_bits(extension->step.binds);
  for (size_t i = 0; i < count; i++)
    values[i] = witness[i];
}

static inline Witness store(const Extension *extension, const Term *values) {
  return arena_copy(extension->pricer->turn->arena, values, extension->rule->variables,
                    sizeof *values);
}

bool extension_keeps(Extension *extension, Witness *witness) {
  Database *database = extension->pricer->solver.database;
  if (!extension->step.binds)
    return step_extend(database, &extension->step, (Term *)*witness) == YES;
  Term values[MAX_VARS];
  load(extension, *witness, values);
  if (step_extend(database, &extension->step, values) != YES)
    return false;
  *witness = store(extension, values);
  return true;
}

/* Literals that share only head variables with the new one keep their part of the witness. */
Truth extension_repair(Extension *extension, Witness *witness) {
  Solver *solver = &extension->pricer->solver;
  const Rule *rule = extension->rule;
  if (!extension->has_part) {
    VarSet head = rule_head_vars(rule), touched = extension->step.reads | extension->step.binds;
    uint32_t part = rule_component(rule, touched, head) | 1U << (rule->length - 1);
    plan_fastest(solver->database, rule, part, head, &extension->part);
    nogoods_start(solver, &extension->part, &extension->part_nogoods);
    extension->has_part = true;
  }
  Term values[MAX_VARS];
  load(extension, *witness, values);
  Truth truth = solve_with_nogoods(solver, &extension->part, &extension->part_nogoods, values);
  *witness = truth == YES ? store(extension, values) : NULL;
  return truth;
}

Truth extension_solve(Extension *extension, const Example *example, Witness *witness) {
  Solver *solver = &extension->pricer->solver;
  const Rule *rule = extension->rule;
  if (!extension->has_whole) {
    plan_fastest(solver->database, rule, (uint32_t)low_bits(rule->length), rule_head_vars(rule),
                 &extension->whole);
    nogoods_start(solver, &extension->whole, &extension->whole_nogoods);
    extension->has_whole = true;
  }
  Term values[MAX_VARS];
  Truth truth = solve_with_nogoods(solver, &extension->whole, &extension->whole_nogoods,
                                   bind_example(example, rule->head.arity, values));
  *witness = truth == YES ? store(extension, values) : NULL;
  return truth;
}
