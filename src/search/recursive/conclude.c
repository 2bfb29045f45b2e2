/* From a program that passes its tests to a solution: the bias, a run as Prolog would make it, and
 * thresholds in the middle of their gaps. */
#include "search/recursive/revision.h"

#include "eval/centre.h"
#include "space/aleph_hooks.h"

/* A rule covers the examples that it proves, with the whole program to answer its calls. An example
 * that serves as a base case is exempt. */
static bool rule_meets_quality(Reviser *reviser, size_t index) {
  const Rule *rule = &reviser->tabling.rules[index]->rule;
  const GoalSet *goals = reviser->level->goals;
  if (is_ground_head(reviser->space->database->predicates.items[rule_start(rule)]))
    return true;
  long tp = 0, fp = 0;
  for (size_t i = 0; i < goals->all.count; i++) {
    const Goal *goal = &goals->all.items[i];
    if (goal->head == rule->head.predicate &&
        tabling_prove_by(&reviser->tabling, index, goal->args, goal->limits) == GOAL_PROVED)
      *(i < goals->positives ? &tp : &fp) += goal->weight;
  }
  return quality_is_met(&reviser->space->task->quality, tp, fp);
}

static bool rules_meet_quality(Reviser *reviser, Callable *const *rules) {
  if (!task_judges_each_rule(reviser->space->task))
    return true;
  tabling_start(&reviser->tabling, rules, reviser->count, false);
  for (size_t i = 0; i < reviser->count; i++)
    if (!rule_meets_quality(reviser, i))
      return false;
  return true;
}

static bool bias_allows(Reviser *reviser) {
  Draft drafts[MOST_RULES];
  for (size_t i = 0; i < reviser->count; i++)
    drafts[i] = reviser->versions[i]->draft;
  return space_contains(reviser->space, &reviser->scratch, drafts, reviser->count) &&
         rules_meet_quality(reviser, reviser->callables);
}

/* A run of the program on every example, with its literals in the order to print. */
typedef struct {
  Reviser *reviser;
  Callable *rules[MOST_RULES];
  FoundProgram finding;
  GoalEnd end;
  size_t reordered;
  unsigned uses[MOST_RULES]; /* the positives and negated calls that have a proof with each rule */
} PrologRun;

static bool has_constants(const Reviser *reviser) {
  bool constants = false;
  for (size_t i = 0; i < reviser->count; i++)
    constants |= reviser->versions[i]->draft.constants != 0;
  return constants;
}

/* A rule with constants must serve two positives, or answer two negated calls. */
static bool lists_an_example(const PrologRun *run) {
  const Reviser *reviser = run->reviser;
  for (size_t i = 0; i < reviser->count; i++)
    if (reviser->versions[i]->draft.constants && run->uses[i] < 2)
      return true;
  return false;
}

/* A threshold may guard the call that threw, if it is tightened past a value on the way there. */
static void list_guards(Reviser *reviser) {
  reviser->traces->count = 0;
  VEC_APPEND(*reviser->traces, reviser->tabling.stack.items, reviser->tabling.stack.count);
  list_tightenings(reviser);
}

static void run_as_prolog(PrologRun *run) {
  Reviser *reviser = run->reviser;
  const GoalSet *goals = reviser->level->goals;
  Confusion *score = &run->finding.solution.score;
  run->finding.solution = (Solution){0};
  memset(run->uses, 0, sizeof run->uses);
  memset(run->finding.proved, 0, bitset_words(goals->all.count) * sizeof(Word));
  tabling_start(&reviser->tabling, run->rules, reviser->count, true);
  reviser->tabling.all_proofs = has_constants(reviser);
  run->end = GOAL_FAILED;
  for (size_t i = 0; i < goals->all.count && run->end <= GOAL_PROVED; i++) {
    const Goal *goal = &goals->all.items[i];
    RunLimits limits = goal->limits;
    limits.steps *= reviser->run->tuning.all_answers_factor;
    run->end = tabling_prove(&reviser->tabling, goal->head, goal->args, limits);
    bool proved = run->end == GOAL_PROVED;
    EACH_BIT (rule, proved && i < goals->positives ? tabling_rules_used(&reviser->tabling) : 0)
      run->uses[rule] += goal->weight;
    if (proved)
      bitset_add(run->finding.proved, goal->number);
    else if (i < goals->positives)
      solution_note_missed(&run->finding.solution, goal->atom);
    *(i < goals->positives ? proved ? &score->tp : &score->fn
      : proved             ? &score->fp
                           : &score->tn) += goal->weight;
  }
  tabling_count_negated(&reviser->tabling, run->uses);
  if (run->end == GOAL_THREW)
    list_guards(reviser);
}

static Price error_price(const PrologRun *run) {
  Confusion score = run->finding.solution.score;
  return cost_price(run->reviser->level->cost, 0, score.fn, score.fp);
}

/* Whether Prolog ended on every example, with no more errors than the search has paid for. */
static bool ran_well(const PrologRun *run) {
  return run->end <= GOAL_PROVED && error_price(run) <= run->reviser->paid;
}

static bool order_runs_well(void *data, const Rule *rule) {
  (void)rule;
  PrologRun *run = data;
  run->rules[run->reordered]->procedures = NULL;
  run_as_prolog(run);
  return ran_well(run);
}

static bool order_does_not_throw(void *data, const Rule *rule) {
  const PrologRun *run = data;
  order_runs_well(data, rule);
  return run->end <= GOAL_PROVED ||
         (run->end == GOAL_THREW && run->reviser->tabling.thrower != run->reordered);
}

/* Leaves the rule as it was if no order is accepted. */
static bool reorder(PrologRun *run, size_t place, bool (*accept)(void *data, const Rule *rule)) {
  Reviser *reviser = run->reviser;
  Callable *before = run->rules[run->reordered = place];
  Callable *copy = run->rules[place] = arena_copy(&reviser->passing, before, 1, sizeof *before);
  copy->arena = &reviser->passing;
  bool found = space_find_order(reviser->space, &copy->rule, &reviser->tabling.solver, accept, run);
  run->rules[place] = found ? copy : before;
  return found;
}

/* The search runs each body in whatever order suits the call, but Prolog has one order for all. */
static bool find_good_orders(PrologRun *run) {
  Reviser *reviser = run->reviser;
  memcpy(run->rules, reviser->callables, sizeof run->rules);
  run_as_prolog(run);
  for (size_t n = 0; n < reviser->count && run->end == GOAL_THREW; n++)
    if (!reorder(run, reviser->tabling.thrower, order_does_not_throw))
      return false;
  if (ran_well(run) || run->end == GOAL_OVERRAN)
    return ran_well(run);
  for (size_t place = 0; place < reviser->count; place++)
    if (run->rules[place]->rule.length > 1 && reorder(run, place, order_runs_well))
      return true;
  return false;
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
  bool meets_quality = rules_meet_quality(reviser, run->rules);
  run_as_prolog(run);
  if (!meets_quality || run->end > GOAL_PROVED ||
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

static ProgramClause printed_clause(const Space *space, Rule rule) {
  order_for_hooks(space, &rule);
  return rule_clause(space->database, &rule);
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
          VEC_PUSH(program->clauses, printed_clause(reviser->space, run->rules[i]->rule));
  for (size_t i = 0; (reviser->level->kept || reviser->level->lists) && i < reviser->count; i++)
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
  TURN_REPORT(reviser->turn, &finding, 1);
  reviser->turn->is_local = true;
  if (!level->allows_errors && errors <= level->goals->conceded_price &&
      !reviser->run->options.functional_test)
    reviser->turn->ends_search = reviser->turn->tally.cut = true;
  else if (!level->lists)
    reviser->turn->bound =
        cost_to_beat(level->cost, errors + level->cost->literal * reviser->summary.size);
}

typedef enum { ACCEPTABLE, RUNS_BADLY, UNSUPPORTED, FORBIDDEN } Acceptance;

/* A program without the calls that this search is for is left to another. */
static Acceptance offer(Reviser *reviser) {
  const Level *level = reviser->level;
  arena_clear(&reviser->passing);
  PrologRun run = {reviser, .finding = {.proved = bitset_new(level->goals->all.count)}};
  Acceptance acceptance = !find_good_orders(&run)  ? RUNS_BADLY
                          : lists_an_example(&run) ? UNSUPPORTED
                                                   : ACCEPTABLE;
  Price errors = error_price(&run);
  if (acceptance == ACCEPTABLE && reviser->summary.apart == reviser->summary.size &&
      !reviser->summary.lacks_call &&
      errors + level->cost->literal * reviser->summary.size < reviser->turn->bound &&
      centre_program(&run)) {
    write_solution(&run);
    report(reviser, run.finding, errors);
  } else
    free(run.finding.proved);
  return acceptance;
}

/* A literal that changes no example must not free a rule from the constraints by making it big.
 * They may ask for its predicate, though. */
static void drop_padding(Reviser *reviser) {
  const Space *space = reviser->space;
  size_t kept = 0;
  VEC_EACH (revision, reviser->revisions) {
    RuleVersion *version = reviser->versions[revision->rule];
    const Draft *draft = &version->draft;
    const Move *move = &version_moves(reviser, version)[revision->index];
    if (!draft_complete(space, draft) || rule_is_big(space, &draft->rule, NULL) ||
        !rule_is_big(space, &draft->rule, move) ||
        constraints_may_ask_for(
            space->task->constraints,
            database_predicate(space->database, &move->literal)->signature.name))
      reviser->revisions.items[kept++] = *revision;
  }
  reviser->revisions.count = kept;
}

/* An acceptable program beats all that contain it. Any other may be mended by a literal or a rule
 * that no example asks for: one that the bias demands, that guards a call, or that gives a rule
 * with a constant a second use. */
void reviser_conclude(Reviser *reviser) {
  ProgramSummary summary = reviser->summary;
  if (summary.undefined) {
    list_rules(reviser, BIT(lowest_bit(summary.undefined)), false);
    return;
  }
  Acceptance acceptance = bias_allows(reviser) ? offer(reviser) : FORBIDDEN;
  if (acceptance != RUNS_BADLY)
    reviser->revisions.count = 0;
  if (acceptance == ACCEPTABLE)
    return;
  reviser->trace_count = 0;
  list_literals(reviser);
  if (acceptance == FORBIDDEN && reviser->space->task->constraints)
    drop_padding(reviser);
  /* A further rule may satisfy a constraint, or let one of Aleph's cover more or be a base case. */
  const Task *task = reviser->space->task;
  if (acceptance == UNSUPPORTED || (acceptance == RUNS_BADLY && summary.negates) ||
      (acceptance == FORBIDDEN && (task->constraints || task->aleph)))
    list_rules(reviser, summary.heads, false);
}
