#include "eval/coverage.h"

#include "runtime/threads.h"

typedef struct {
  Database *database;
  Plan plan;
  size_t arity, per_job; /* whole words, so that no two jobs write to one */
  const Examples *examples;
  Word *covered;
  Truth (*solver)(Solver *, const Plan *, Term *);
  bool tolerant; /* an example that does not finish is just not covered */
  atomic_bool failed;
} Covering;

static void cover_some(void *data, size_t job, size_t worker) {
  (void)worker;
  Covering *covering = data;
  Solver solver = solver_new(covering->database);
  Term values[MAX_VARS];
  size_t end = MIN((job + 1) * covering->per_job, covering->examples->count);
  for (size_t i = job * covering->per_job; i < end && !covering->failed; i++) {
    bind_example(&covering->examples->items[i], covering->arity, values);
    Truth truth = covering->solver(&solver, &covering->plan, values);
    if (truth == YES)
      bitset_add(covering->covered, i);
    if ((truth == UNKNOWN && !covering->tolerant) || run_stopped(covering->database->task->run))
      covering->failed = true;
  }
  solver_free(&solver);
}

static bool cover(Database *database, const Rule *rule, const Examples *examples, Word *covered,
                  bool tolerant) {
  size_t per_job = WORD_BITS * (size_t)database->task->run->tuning.coverage_words;
  Covering covering = {database, .arity = rule->head.arity, per_job, examples,
                       covered,  solve_as_prolog,           tolerant};
  plan_as_written(database, rule, &covering.plan);
  /* Where nothing can go wrong, any order gives Prolog's answer. */
  if (plan_is_harmless(&covering.plan)) {
    plan_fastest(database, rule, (uint32_t)low_bits(rule->length), rule_head_vars(rule),
                 &covering.plan);
    covering.solver = solve;
  }
  memset(covered, 0, bitset_words(examples->count) * sizeof *covered);
  parallel_for(database->task->run, (examples->count + per_job - 1) / per_job, cover_some,
               &covering);
  return !covering.failed;
}

bool rule_coverage(Database *database, const Rule *rule, const Examples *examples, Word *covered) {
  return cover(database, rule, examples, covered, false);
}

void background_coverage(Database *database, size_t predicate, const Examples *examples,
                         Word *covered) {
  const Signature *signature = &database->predicates.items[predicate]->signature;
  Literal call = head_literal(predicate, signature->arity);
  if (signature->definition != UNDEFINED)
    cover(database, &(Rule){1, call.arity, call, .body = {call}}, examples, covered, true);
}

static bool plan_covers_two(Solver *solver, const Plan *plan, size_t arity,
                            const Examples *examples, bool as_prolog) {
  Term values[MAX_VARS];
  size_t covered = 0;
  for (size_t i = 0; i < examples->count && covered < 2; i++) {
    bind_example(&examples->items[i], arity, values);
    if (as_prolog ? solve_as_prolog(solver, plan, values) == YES
                  : solve(solver, plan, values) != NO)
      covered += examples->items[i].weight;
  }
  return covered >= 2;
}

bool rule_covers_two(Solver *solver, const Rule *rule, const Examples *examples) {
  Plan plan;
  plan_fastest(solver->database, rule, (uint32_t)low_bits(rule->length), rule_head_vars(rule),
               &plan);
  return plan_covers_two(solver, &plan, rule->head.arity, examples, false);
}

bool order_covers_two(Solver *solver, const Rule *rule, const Examples *examples) {
  Plan plan;
  plan_as_written(solver->database, rule, &plan);
  return plan_covers_two(solver, &plan, rule->head.arity, examples, true);
}

long covered_weight(const Examples *examples, const Word *covered) {
  long weight = 0;
  BITSET_EACH (i, covered, bitset_words(examples->count))
    weight += examples->items[i].weight;
  return weight;
}
