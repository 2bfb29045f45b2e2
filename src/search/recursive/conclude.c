/* From a program that passes its tests to a solution: the bias, a run as Prolog would make it, and
 * thresholds in the middle of their gaps. */
#include "search/recursive/revision.h"

#include "eval/centre.h"
#include "eval/coverage.h"

static bool bias_allows(Reviser *reviser) {
  Draft drafts[MOST_RULES];
  for (size_t i = 0; i < reviser->count; i++)
    drafts[i] = reviser->versions[i]->draft;
  return space_contains(reviser->space, &reviser->scratch, drafts, reviser->count);
}

/* A run of the program on every example, with its literals in the order to print. */
typedef struct {
  Reviser *reviser;
  Callable *rules[MOST_RULES];
  FoundProgram finding;
  GoalEnd end;
  size_t reordered;
  unsigned uses[MOST_RULES]; /* the positives whose proof has each rule */
} PrologRun;

static void count_uses(PrologRun *run) {
  Trace *trace = run->reviser->traces;
  trace->count = 0;
  tabling_trace(&run->reviser->tabling, trace);
  Word used = 0;
  VEC_EACH (instance, *trace)
    used |= BIT(instance->rule);
  EACH_BIT (rule, used)
    run->uses[rule]++;
}

/* A rule with constants must serve two positives, or answer two negated calls. */
static bool lists_an_example(PrologRun *run) {
  Reviser *reviser = run->reviser;
  reviser->traces->count = 0;
  if (reviser->summary.negates)
    tabling_trace_denials(&reviser->tabling, ~(Word)0, reviser->traces);
  VEC_EACH (instance, *reviser->traces)
    run->uses[instance->rule]++;
  const Task *task = reviser->space->task;
  for (size_t i = 0; i < reviser->count; i++) {
    const Rule *rule = &run->rules[i]->rule;
    bool direct = !run->rules[i]->calls && rule->head.predicate < task->targets.count;
    if (reviser->versions[i]->draft.constants && run->uses[i] < 2 &&
        !(direct && rule_covers_two(&reviser->tabling.solver, rule,
                                    &task->targets.items[rule->head.predicate].positives)))
      return true;
  }
  return false;
}

static void run_as_prolog(PrologRun *run) {
  Reviser *reviser = run->reviser;
  const GoalSet *goals = reviser->level->goals;
  Confusion *score = &run->finding.solution.score;
  run->finding.solution = (Solution){0};
  memset(run->uses, 0, sizeof run->uses);
  memset(run->finding.proved, 0, bitset_words(goals->all.count) * sizeof(Word));
  tabling_start(&reviser->tabling, run->rules, reviser->count, true);
  run->end = GOAL_FAILED;
  for (size_t i = 0; i < goals->all.count && run->end <= GOAL_PROVED; i++) {
    const Goal *goal = &goals->all.items[i];
    RunLimits limits = goal->limits;
    limits.steps *= reviser->run->tuning.all_answers_factor;
    run->end = tabling_prove(&reviser->tabling, goal->head, goal->args, limits);
    bool proved = run->end == GOAL_PROVED;
    if (proved && i < goals->positives && reviser->space->extended)
      count_uses(run);
    if (proved)
      bitset_add(run->finding.proved, goal->number);
    else if (i < goals->positives)
      solution_note_missed(&run->finding.solution, goal->atom);
    *(i < goals->positives ? proved ? &score->tp : &score->fn
      : proved             ? &score->fp
                           : &score->tn) += goal->weight;
  }
}

static bool order_is_clean(void *data, const Rule *rule) {
  (void)rule;
  PrologRun *run = data;
  run->rules[run->reordered]->procedures = NULL;
  run_as_prolog(run);
  return run->end <= GOAL_PROVED ||
         (run->end == GOAL_THREW && run->reviser->tabling.thrower != run->reordered);
}

/* Returns whether Prolog ends on every example, after reordering any rule that throws. */
static bool runs_cleanly(PrologRun *run) {
  Reviser *reviser = run->reviser;
  memcpy(run->rules, reviser->callables, sizeof run->rules);
  run_as_prolog(run);
  for (size_t n = 0; n < reviser->count && run->end == GOAL_THREW; n++) {
    Arena *arena = &reviser->passing;
    Callable **thrower = &run->rules[run->reordered = reviser->tabling.thrower];
    *thrower = arena_copy(arena, *thrower, 1, sizeof **thrower);
    (*thrower)->arena = arena;
    if (!space_find_order(reviser->space, &(*thrower)->rule, &reviser->tabling.solver,
                          order_is_clean, run))
      return false;
  }
  return run->end <= GOAL_PROVED;
}

typedef struct {
  PrologRun *run;
  Callable *moving;
  Word *proved; /* at first */
} Centring;

static void compile_again(void *data) {
  const Centring *centring = data;
  Reviser *reviser = centring->run->reviser;
  arena_clear(centring->moving->arena);
  centring->moving->procedures = NULL;
  tabling_start(&reviser->tabling, centring->run->rules, reviser->count, false);
}

static bool ends_as_before(void *data, size_t goal) {
  const Centring *centring = data;
  Reviser *reviser = centring->run->reviser;
  bool proved = bitset_has(centring->proved, reviser->level->goals->all.items[goal].number);
  return reviser_prove(reviser, goal) == (proved ? GOAL_PROVED : GOAL_FAILED);
}

/* Goes back to the rule as it was if Prolog would not run it as cleanly, or as well. */
static void centre_in_program(PrologRun *run, size_t place, Word *proved) {
  Reviser *reviser = run->reviser;
  size_t goals = reviser->level->goals->all.count;
  Arena *lasting = &reviser->passing, scratch = {0};
  Callable *before = run->rules[place];
  Centring centring = {run, arena_copy(lasting, before, 1, sizeof *before), proved};
  run->rules[place] = centring.moving;
  centring.moving->arena = &scratch;
  centre_rule(reviser->tabling.solver.database, &centring.moving->rule,
              &(Rerun){&centring, goals, compile_again, ends_as_before});
  centring.moving->arena = lasting;
  centring.moving->procedures = NULL;
  arena_free(&scratch);
  run_as_prolog(run);
  if (run->end > GOAL_PROVED ||
      memcmp(proved, run->finding.proved, bitset_words(goals) * sizeof *proved) != 0 ||
      lists_an_example(run)) {
    run->rules[place] = before;
    run_as_prolog(run);
  }
}

/* Returns whether the counts are still whole: a stop cuts it short. */
static bool centre_program(PrologRun *run) {
  Reviser *reviser = run->reviser;
  Word *proved = duplicate(run->finding.proved, bitset_words(reviser->level->goals->all.count),
                           sizeof *proved);
  for (int round = 0; round < CENTRING_ROUNDS; round++)
    for (size_t i = 0; i < reviser->count; i++)
      if (reviser->versions[i]->draft.loose)
        centre_in_program(run, i, proved);
  free(proved);
  return run->end <= GOAL_PROVED;
}

static void write_solution(PrologRun *run) {
  const Reviser *reviser = run->reviser;
  const Database *database = reviser->space->database;
  Program *program = &run->finding.solution.program;
  EACH_BIT (head, reviser->summary.heads)
    for (int calls = 0; calls < 2; calls++)
      for (size_t i = 0; i < reviser->count; i++)
        if (run->rules[i]->calls == calls &&
            head_number(database, &run->rules[i]->rule.head) == head)
          VEC_PUSH(program->clauses, rule_clause(database, &run->rules[i]->rule));
  for (size_t i = 0; reviser->level->kept && i < reviser->count; i++)
    VEC_PUSH(run->finding.drafts, reviser->versions[i]->draft);
  VEC_EACH (predicate, reviser->tabling.needing_tables) {
    const Signature *signature = &database->predicates.items[*predicate]->signature;
    VEC_PUSH(program->directives, (Directive){DECLARE_TABLE, signature->name, signature->arity});
  }
}

/* Smaller sizes are exhausted, so without errors to trade nothing later is better. But the caller
 * may yet refuse a program that is not functional. */
static void report(Reviser *reviser, FoundProgram finding, Price errors) {
  const Level *level = reviser->level;
  VEC_PUSH(reviser->result->findings, finding);
  if (!level->allows_errors && errors <= level->goals->conceded_price &&
      !reviser->run->options.functional_test)
    reviser->turn->ends_search = reviser->result->ends_search = reviser->result->cut = true;
  else if (!level->lists)
    reviser->turn->bound =
        cost_to_beat(level->cost, errors + level->cost->literal * reviser->summary.size);
}

/* Returns whether the program costs no more than was paid for it. */
static bool offer(Reviser *reviser) {
  const Level *level = reviser->level;
  arena_clear(&reviser->passing);
  PrologRun run = {reviser, .finding = {.proved = bitset_new(level->goals->all.count)}};
  bool clean = runs_cleanly(&run);
  Confusion score = run.finding.solution.score;
  Price errors = cost_price(level->cost, 0, score.fn, score.fp);
  Price price = errors + level->cost->literal * reviser->summary.size;
  if (clean && price < reviser->turn->bound && !lists_an_example(&run) && centre_program(&run)) {
    write_solution(&run);
    report(reviser, run.finding, errors);
  } else
    free(run.finding.proved);
  return clean && errors <= reviser->paid;
}

void reviser_conclude(Reviser *reviser) {
  /* It calls a predicate without rules, or belongs to another search. That beats its extensions
   * only if the bias allows it. */
  bool elsewhere = reviser->summary.least > reviser->summary.size, allowed = bias_allows(reviser);
  if (allowed && (elsewhere || offer(reviser)))
    return;
  reviser->trace_count = 0;
  list_literals(reviser);
  if (!allowed && reviser->space->task->constraints)
    list_rules(reviser, reviser->summary.heads, false);
}
