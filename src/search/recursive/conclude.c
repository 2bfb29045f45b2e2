/* From a program that passes its tests to a solution: the bias, a run as Prolog would make it, and
 * thresholds in the middle of their gaps. */
#include "search/recursive/repair.h"

#include "eval/centre.h"
#include "eval/coverage.h"

static bool bias_allows(Repair *repair) {
  Draft drafts[MOST_RULES];
  for (size_t i = 0; i < repair->count; i++)
    drafts[i] = repair->versions[i]->draft;
  return space_contains(repair->space, &repair->scratch, drafts, repair->count);
}

typedef struct {
  Repair *repair;
  Callable *rules[MOST_RULES];
  Finding finding;
  GoalEnd end;
  size_t reordered;
  unsigned uses[MOST_RULES]; /* the positives whose proof has each rule */
} Audit;

static void count_uses(Audit *audit) {
  Trace *trace = audit->repair->traces;
  trace->count = 0;
  tabling_trace(&audit->repair->tabling, trace);
  Word used = 0;
  VEC_EACH (instance, *trace)
    used |= BIT(instance->rule);
  EACH_BIT (rule, used)
    audit->uses[rule]++;
}

/* A rule with constants must serve two positives, or answer two negated calls. */
static bool lists_an_example(Audit *audit) {
  Repair *repair = audit->repair;
  repair->traces->count = 0;
  if (repair->shape.negates)
    tabling_trace_denials(&repair->tabling, ~(Word)0, repair->traces);
  VEC_EACH (instance, *repair->traces)
    audit->uses[instance->rule]++;
  const Task *task = repair->space->task;
  for (size_t i = 0; i < repair->count; i++) {
    const Rule *rule = &audit->rules[i]->rule;
    bool direct = !audit->rules[i]->calls && rule->head.predicate < task->targets.count;
    if (repair->versions[i]->draft.constants && audit->uses[i] < 2 &&
        !(direct && rule_covers_two(&repair->tabling.solver, rule,
                                    &task->targets.items[rule->head.predicate].positives)))
      return true;
  }
  return false;
}

static void run_audit(Audit *audit) {
  Repair *repair = audit->repair;
  const Probes *probes = repair->level->probes;
  Confusion *score = &audit->finding.solution.score;
  audit->finding.solution = (Solution){0};
  memset(audit->uses, 0, sizeof audit->uses);
  memset(audit->finding.proved, 0, bitset_words(probes->all.count) * sizeof(Word));
  tabling_start(&repair->tabling, audit->rules, repair->count, true);
  audit->end = GOAL_FAILED;
  for (size_t i = 0; i < probes->all.count && audit->end <= GOAL_PROVED; i++) {
    const Probe *probe = &probes->all.items[i];
    RunLimits limits = probe->limits;
    limits.steps *= repair->run->tuning.all_answers_factor;
    audit->end = tabling_prove(&repair->tabling, probe->head, probe->args, limits);
    bool proved = audit->end == GOAL_PROVED;
    if (proved && i < probes->positives && repair->space->extended)
      count_uses(audit);
    if (proved)
      bitset_add(audit->finding.proved, probe->number);
    else if (i < probes->positives)
      solution_note_missed(&audit->finding.solution, probe->atom);
    *(i < probes->positives ? proved ? &score->tp : &score->fn
      : proved              ? &score->fp
                            : &score->tn) += probe->weight;
  }
}

static bool order_is_clean(void *data, const Rule *rule) {
  (void)rule;
  Audit *audit = data;
  audit->rules[audit->reordered]->procedures = NULL;
  run_audit(audit);
  return audit->end <= GOAL_PROVED ||
         (audit->end == GOAL_THREW && audit->repair->tabling.thrower != audit->reordered);
}

/* Returns whether Prolog ends on every example, after reordering any rule that throws. */
static bool runs_cleanly(Audit *audit) {
  Repair *repair = audit->repair;
  memcpy(audit->rules, repair->callables, sizeof audit->rules);
  run_audit(audit);
  for (size_t n = 0; n < repair->count && audit->end == GOAL_THREW; n++) {
    Arena *arena = &repair->passing;
    Callable **thrower = &audit->rules[audit->reordered = repair->tabling.thrower];
    *thrower = arena_copy(arena, *thrower, 1, sizeof **thrower);
    (*thrower)->arena = arena;
    if (!space_find_order(repair->space, &(*thrower)->rule, order_is_clean, audit))
      return false;
  }
  return audit->end <= GOAL_PROVED;
}

typedef struct {
  Audit *audit;
  Callable *moving;
  Word *proved; /* at first */
} Centring;

static void compile_again(void *data) {
  const Centring *centring = data;
  Repair *repair = centring->audit->repair;
  arena_clear(centring->moving->arena);
  centring->moving->procedures = NULL;
  tabling_start(&repair->tabling, centring->audit->rules, repair->count, false);
}

static bool ends_as_before(void *data, size_t probe) {
  const Centring *centring = data;
  Repair *repair = centring->audit->repair;
  bool proved = bitset_has(centring->proved, repair->level->probes->all.items[probe].number);
  return repair_prove(repair, probe) == (proved ? GOAL_PROVED : GOAL_FAILED);
}

/* Goes back to the rule as it was if Prolog would not run it as cleanly, or as well. */
static void centre_in_program(Audit *audit, size_t place, Word *proved) {
  Repair *repair = audit->repair;
  size_t probes = repair->level->probes->all.count;
  Arena *lasting = &repair->passing, scratch = {0};
  Callable *before = audit->rules[place];
  Centring centring = {audit, arena_copy(lasting, before, 1, sizeof *before), proved};
  audit->rules[place] = centring.moving;
  centring.moving->arena = &scratch;
  centre_rule(repair->tabling.solver.database, &centring.moving->rule,
              &(Rerun){&centring, probes, compile_again, ends_as_before});
  centring.moving->arena = lasting;
  centring.moving->procedures = NULL;
  arena_free(&scratch);
  run_audit(audit);
  if (audit->end > GOAL_PROVED ||
      memcmp(proved, audit->finding.proved, bitset_words(probes) * sizeof *proved) != 0 ||
      lists_an_example(audit)) {
    audit->rules[place] = before;
    run_audit(audit);
  }
}

/* Returns whether the audit is still whole: a stop cuts it short. */
static bool centre_program(Audit *audit) {
  Repair *repair = audit->repair;
  Word *proved = duplicate(audit->finding.proved, bitset_words(repair->level->probes->all.count),
                           sizeof *proved);
  for (int round = 0; round < CENTRING_ROUNDS; round++)
    for (size_t i = 0; i < repair->count; i++)
      if (repair->versions[i]->draft.loose)
        centre_in_program(audit, i, proved);
  free(proved);
  return audit->end <= GOAL_PROVED;
}

static void write_solution(Audit *audit) {
  const Repair *repair = audit->repair;
  const Shaping *shaping = &repair->level->shaping;
  const Database *database = shaping->space->database;
  Program *program = &audit->finding.solution.program;
  EACH_BIT (head, repair->shape.heads)
    for (int calls = 0; calls < 2; calls++)
      for (size_t i = 0; i < repair->count; i++)
        if (audit->rules[i]->calls == calls &&
            head_number(shaping, audit->rules[i]->rule.head.predicate) == head)
          VEC_PUSH(program->clauses, rule_clause(database, &audit->rules[i]->rule));
  for (size_t i = 0; repair->level->kept && i < repair->count; i++)
    VEC_PUSH(audit->finding.drafts, repair->versions[i]->draft);
  VEC_EACH (predicate, repair->tabling.needing_tables) {
    const Signature *signature = &database->predicates.items[*predicate]->signature;
    VEC_PUSH(program->directives, (Directive){DECLARE_TABLE, signature->name, signature->arity});
  }
}

/* Smaller sizes are exhausted, so without errors to trade nothing later is better. But the caller
 * may yet refuse a program that is not functional. */
static void report(Repair *repair, Finding finding, Price errors) {
  const Level *level = repair->level;
  VEC_PUSH(repair->result->findings, finding);
  if (!level->pays && errors <= level->probes->floor && !repair->run->options.functional_test)
    repair->turn->ends_search = repair->result->ends_search = repair->result->cut = true;
  else if (!level->lists)
    repair->turn->bound =
        cost_to_beat(level->cost, errors + level->cost->literal * repair->shape.size);
}

/* Returns whether the program costs no more than was paid for it. */
static bool offer(Repair *repair) {
  const Level *level = repair->level;
  arena_clear(&repair->passing);
  Audit audit = {repair, .finding = {.proved = bitset_new(level->probes->all.count)}};
  bool clean = runs_cleanly(&audit);
  Confusion score = audit.finding.solution.score;
  Price errors = cost_price(level->cost, 0, score.fn, score.fp);
  Price price = errors + level->cost->literal * repair->shape.size;
  if (clean && price < repair->turn->bound && !lists_an_example(&audit) && centre_program(&audit)) {
    write_solution(&audit);
    report(repair, audit.finding, errors);
  } else
    free(audit.finding.proved);
  return clean && errors <= repair->paid;
}

void repair_conclude(Repair *repair) {
  /* It calls a predicate without rules, or belongs to another search. That beats its extensions
   * only if the bias allows it. */
  bool elsewhere = repair->shape.least > repair->shape.size, allowed = bias_allows(repair);
  if (allowed && (elsewhere || offer(repair)))
    return;
  repair->trace_count = 0;
  list_literals(repair);
  if (!allowed && repair->space->task->constraints)
    list_rules(repair, repair->shape.heads, false);
}
