/* Carrying witnesses from a body to the body with one more literal. */
#include "eval/coverage.h"
#include "search/flat/pricer.h"

void extension_start(Extension *extension, Pricer *pricer, const Rule *rule, size_t old_vars) {
  const NumberedTask *numbered = pricer->pricing->numbered;
  const Literal *last = &rule->body[rule->length - 1];
  extension->pricer = pricer;
  extension->rule = rule;
  extension->old_vars = old_vars;
  extension->dense = numbered ? numbered->facts : NULL;
  extension->last.planned = extension->part.planned = extension->whole.planned = false;
  extension->has_test =
      numbered &&
      dense_test_compile(numbered->facts, last, (VarSet)low_bits(old_vars), &extension->test);
  if (!numbered)
    step_compile(pricer->solver.database, last, (VarSet)low_bits(old_vars), &extension->step);
}

static inline void load(const Extension *extension, Witness witness, Term *values) {
  for (size_t i = 0; i < extension->old_vars; i++)
    values[i] = witness[i];
}

static inline Witness store(const Extension *extension, const Term *values) {
  Term *witness =
      arena_allocate(extension->pricer->turn->arena, extension->rule->variables, sizeof *values);
  for (size_t i = 0; i < extension->rule->variables; i++)
    witness[i] = values[i];
  return witness;
}

static void make_plan(const Extension *extension, uint32_t chosen, VarSet given, BodyPlan *plan) {
  Solver *solver = &extension->pricer->solver;
  plan->planned = true;
  if (extension->dense) {
    solver->work += dense_plan(extension->dense, extension->rule, chosen, given, &plan->dense);
    return;
  }
  plan_fastest(solver->database, extension->rule, chosen, given, &plan->steps);
  nogoods_start(solver, &plan->steps, &plan->nogoods);
}

static inline Truth run_plan(const Extension *extension, BodyPlan *plan, Term *values) {
  Solver *solver = &extension->pricer->solver;
  return extension->dense ? dense_solve(solver, &plan->dense, values)
                          : solve_with_nogoods(solver, &plan->steps, &plan->nogoods, values);
}

bool extension_binds(Extension *extension, Witness *witness) {
  const Rule *rule = extension->rule;
  Database *database = extension->pricer->solver.database;
  if (!extension->dense && !extension->step.binds)
    return step_extend(database, &extension->step, (Term *)*witness) == YES;
  if (extension->dense && !extension->last.planned)
    make_plan(extension, 1U << (rule->length - 1), (VarSet)low_bits(extension->old_vars),
              &extension->last);
  Term values[MAX_VARS];
  load(extension, *witness, values);
  if ((extension->dense ? run_plan(extension, &extension->last, values)
                        : step_extend(database, &extension->step, values)) != YES)
    return false;
  *witness = store(extension, values);
  return true;
}

/* Literals that share only head variables with the new one keep their part of the witness. */
Truth extension_repair(Extension *extension, Witness *witness) {
  const Rule *rule = extension->rule;
  if (!extension->part.planned) {
    VarSet head = rule_head_vars(rule), touched = literal_vars(&rule->body[rule->length - 1]);
    make_plan(extension, rule_component(rule, touched, head) | 1U << (rule->length - 1), head,
              &extension->part);
  }
  Term values[MAX_VARS];
  load(extension, *witness, values);
  Truth truth = run_plan(extension, &extension->part, values);
  *witness = truth == YES ? store(extension, values) : NULL;
  return truth;
}

Truth extension_solve(Extension *extension, const Example *example, Witness *witness) {
  const Rule *rule = extension->rule;
  if (!extension->whole.planned)
    make_plan(extension, (uint32_t)low_bits(rule->length), rule_head_vars(rule), &extension->whole);
  Term values[MAX_VARS];
  Truth truth =
      run_plan(extension, &extension->whole, bind_example(example, rule->head.arity, values));
  *witness = truth == YES ? store(extension, values) : NULL;
  return truth;
}
