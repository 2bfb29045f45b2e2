#include "model/parts/part_test.h"

#include "source/unfold.h"

/* By term: the variables that have taken it as a value, if `visit` is the present one. */
typedef struct ValueMark {
  uint32_t visit;
  VarSet variables;
} ValueMark;

PartRunner part_runner_new(Database *database) {
  return (PartRunner){.solver = solver_new(database)};
}

void part_runner_free(PartRunner *runner) {
  solver_free(&runner->solver);
  VEC_FREE(runner->marks);
}

void part_runner_load(PartRunner *runner, const Rule *rule) {
  runner->rule = *rule;
  plan_as_written(runner->solver.database, rule, &runner->plan);
}

Truth part_runner_prove(PartRunner *runner, const Term *args) {
  Term values[MAX_VARS];
  memcpy(values, args, runner->rule.head.arity * sizeof *values);
  return solve_as_prolog(&runner->solver, &runner->plan, values);
}

static bool count_new_values(void *data, const Term *values) {
  PartRunner *runner = data;
  for (size_t v = runner->rule.head.arity; v < runner->rule.variables; v++) {
    if (term_is_open(values[v]))
      return true;
    while (runner->marks.count <= values[v])
      VEC_PUSH(runner->marks, (ValueMark){0});
    ValueMark *mark = &runner->marks.items[values[v]];
    VarSet before = mark->visit == runner->visit ? mark->variables : 0;
    runner->counts[v] += !(before >> v & 1);
    *mark = (ValueMark){runner->visit, before | 1U << v};
  }
  return !runner->rows_left--;
}

bool part_runner_count(PartRunner *runner, const Term *args, size_t most_bindings) {
  Term values[MAX_VARS];
  memcpy(values, args, runner->rule.head.arity * sizeof *values);
  memset(runner->counts, 0, sizeof runner->counts);
  runner->visit++;
  runner->rows_left = most_bindings;
  return solve_each_as_prolog(&runner->solver, &runner->plan, values, count_new_values, runner) ==
         NO;
}

Truth part_test_holds(PartRunner *runner, const PartTest *test, const Term *args) {
  if (test->least == 1)
    return part_runner_prove(runner, args);
  if (!part_runner_count(runner, args, SIZE_MAX))
    return UNKNOWN;
  return runner->counts[test->counted] >= test->least ? YES : NO;
}

static const Predicate *head_form(const Database *database, const PartTest *test) {
  return database->predicates.items[rule_start(&test->rule)];
}

unsigned part_test_size(const Database *database, const PartTest *test) {
  return test->rule.length + (test->least > 1) + count_bits(head_form(database, test)->fixed);
}

Term target_pattern(const Database *database, size_t target) {
  const Signature *signature = &database->predicates.items[target]->signature;
  return term_compound(database->terms, signature->name, database->variables, signature->arity);
}

/* Replaces the goals after the head with their conjunction, and returns its place. */
static Term *conjoin_body(Terms *terms, Numbers *goals) {
  assert(goals->count > 1);
  for (; goals->count > 2; goals->count--) {
    Term *pair = &VEC_LAST(*goals) - 1;
    *pair = COMPOUND(terms, ",", pair[0], pair[1]);
  }
  return &VEC_LAST(*goals);
}

static void append_body(const Database *database, const Rule *rule, Numbers *goals) {
  ProgramClause clause = rule_clause(database, rule);
  task_unfold(database->task, &(Program){.clauses = {&clause, 1, 1}});
  Numbers literals = clause_literals(database->terms, &clause);
  VEC_APPEND(*goals, literals.items + 1, literals.count - 1);
  VEC_FREE(literals);
}

static void count_body(Terms *terms, const PartTest *test, bool fewer, Numbers *goals) {
  Term count = term_variable(terms, test->rule.variables), *body = conjoin_body(terms, goals);
  *body = COMPOUND(terms, "aggregate_all", term_atom(terms, "count"),
                   term_variable(terms, test->counted), *body, count);
  VEC_PUSH(*goals, COMPOUND(terms, fewer ? "<" : ">=", count, term_integer(terms, test->least)));
}

ProgramClause part_test_clause(const Database *database, const PartTest *test, bool negated,
                               bool once) {
  Terms *terms = database->terms;
  const Predicate *form = head_form(database, test);
  Numbers literals = {0};
  VEC_PUSH(literals, target_pattern(database, test->rule.head.predicate));
  EACH_BIT (i, form->fixed)
    VEC_PUSH(literals, COMPOUND(terms, "==", database->variables[i], form->constants[i]));
  assert(!form->fixed || !test->rule.length);
  append_body(database, &test->rule, &literals);
  bool searches = test->rule.variables > test->rule.head.arity;
  if (test->least > 1)
    count_body(terms, test, negated, &literals);
  else if (negated || (once && searches)) {
    Term *whole = conjoin_body(terms, &literals);
    *whole = COMPOUND(terms, negated ? "\\+" : "once", *whole);
  }
  ProgramClause clause = clause_from_literals(terms, literals.items, literals.count);
  VEC_FREE(literals);
  return clause;
}

Term part_test_goal(const Database *database, const PartTest *test) {
  ProgramClause clause = part_test_clause(database, test, false, false);
  Numbers literals = clause_literals(database->terms, &clause);
  Term goal = *conjoin_body(database->terms, &literals);
  VEC_FREE(literals);
  return goal;
}
