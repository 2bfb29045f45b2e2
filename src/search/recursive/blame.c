/* Which revisions may undo a trace: the rule instances that proved a negative, or led to a call
 * that diverged.
 *
 * A trace is a witness (search/witnesses.h) with a binding for each instance. If every rule of the
 * wanted program held on its instances, the example would end in the same way. A call or a loose
 * threshold may defeat any instance, as its answers are not final. A threshold that is tightened
 * undoes a trace as a further literal would, but at no cost. */
#include "eval/threshold.h"
#include "search/recursive/revision.h"

#include <math.h>

typedef struct {
  Reviser *reviser;
  bool blind;      /* there is no trace to go by */
  bool only_calls; /* there is room for no other literal */
  bool last;       /* the literal must undo every trace by itself */
  WitnessSet all;
  WitnessWeights weights;
} TraceBlame;

static bool may_undo(const TraceBlame *blame, size_t rule, const Step *step, const Trace *trace) {
  const Reviser *reviser = blame->reviser;
  VEC_EACH (instance, *trace) {
    if (instance->rule != rule)
      continue;
    EACH_BIT (variable, step->reads)
      if (term_is_open(instance->values[variable]))
        return true;
    if (may_defeat(reviser->space->database, &reviser->versions[rule]->draft, step,
                   instance->values))
      return true;
  }
  return false;
}

static WitnessSet traces_undone(const TraceBlame *blame, size_t rule, const Move *move,
                                WitnessSet traces) {
  const Reviser *reviser = blame->reviser;
  Step step;
  move_compile(reviser->space->database, &reviser->versions[rule]->draft, move, &step);
  WitnessSet undone = 0;
  EACH_BIT (trace, traces)
    if (may_undo(blame, rule, &step, &reviser->traces[trace]))
      undone |= BIT(trace);
    else if (blame->last)
      return 0;
  return undone;
}

static WitnessSet traces_with(const Reviser *reviser, size_t rule) {
  WitnessSet found = 0;
  for (size_t trace = 0; trace < reviser->trace_count; trace++)
    VEC_EACH (instance, reviser->traces[trace])
      if (instance->rule == rule) {
        found |= BIT(trace);
        break;
      }
  return found;
}

static WitnessSet judge_move(TraceBlame *blame, size_t rule, const Move *move,
                             WitnessSet involved) {
  const Space *space = blame->reviser->space;
  const Draft *draft = &blame->reviser->versions[rule]->draft;
  bool call = literal_is_call(space->database, &move->literal);
  if (pruned_if(blame->reviser->run, PRUNE_SIBLINGS, !move->cover) ||
      (blame->only_calls && !call) || !move_available(space, draft, move))
    return 0;
  bool loose = space->roles.items[move->literal.predicate].loose;
  WitnessSet undone = blame->blind || call || loose || (move_binds(draft, move) && !blame->last)
                          ? involved
                          : traces_undone(blame, rule, move, involved);
  pruned_if(blame->reviser->run, PRUNE_WITNESS, !undone);
  weigh_defeats(&blame->weights, undone, move_weight(space, draft, move));
  return undone;
}

static bool predicate_fits(Reviser *reviser, size_t rule, const Literal *literal) {
  const ProgramSpace *programs = &reviser->level->programs;
  return !literal_is_call(reviser->space->database, literal) ||
         reviser_affords(reviser, least_with_literal(programs, reviser->rules, reviser->count, rule,
                                                     literal->predicate));
}

/* Appends a verdict for each of the rule's moves, and returns how many. */
static size_t judge_rule(TraceBlame *blame, size_t rule) {
  Reviser *reviser = blame->reviser;
  RuleVersion *version = reviser->versions[rule];
  WitnessSet involved = blame->blind ? blame->all : traces_with(reviser, rule);
  if (!involved || (blame->last && involved != blame->all) ||
      version->draft.rule.length >= space_root(reviser->space, &version->draft)->max_body)
    return 0;
  const Move *moves = version_moves(reviser, version);
  bool fits = true;
  for (size_t i = 0; i < version->move_count; i++) {
    if (!i || moves[i].literal.predicate != moves[i - 1].literal.predicate)
      fits = predicate_fits(reviser, rule, &moves[i].literal);
    VEC_PUSH(reviser->verdicts, fits ? judge_move(blame, rule, &moves[i], involved) : 0);
  }
  reviser->tabling.steps += (long)version->move_count;
  return version->move_count;
}

void list_literals(Reviser *reviser) {
  ProgramSummary summary = reviser->summary;
  TraceBlame blame = {
      reviser, .blind = !reviser->trace_count || !pruning_on(reviser->run, PRUNE_WITNESS),
      .only_calls = summary.lacks_call && !reviser_affords(reviser, summary.apart + 2),
      .last = !summary.lacks_call && !reviser_affords(reviser, summary.apart + 2),
      .all = (WitnessSet)low_bits(MAX(1, reviser->trace_count))};
  size_t judged[MOST_RULES];
  reviser->verdicts.count = 0;
  for (size_t rule = 0; rule < reviser->count; rule++)
    judged[rule] = judge_rule(&blame, rule);
  size_t lightest = lightest_witness(&blame.weights, blame.all);
  const WitnessSet *verdict = reviser->verdicts.items;
  for (size_t rule = 0; rule < reviser->count; rule++)
    for (uint32_t move = 0; move < judged[rule]; move++)
      if (*verdict++ >> lightest & 1)
        VEC_PUSH(reviser->revisions, (Revision){ADD_LITERAL, (uint8_t)rule, .index = move});
}

/* The least that breaks some instance in the trace; infinite if an earlier branch has had that. */
static ThresholdLevel breaking_level(const Reviser *reviser, size_t rule, size_t index) {
  const Database *database = reviser->space->database;
  const Literal *literal = &reviser->rules[rule]->body[index];
  ThresholdLevel ceiling = ABOVE_ALL_LEVELS;
  VEC_EACH (earlier, reviser->ceilings)
    if (earlier->rule == rule && earlier->index == index &&
        levels_compare(database->terms, earlier->level, ceiling) < 0)
      ceiling = earlier->level;
  ThresholdLevel level = ceiling;
  VEC_EACH (instance, *reviser->traces)
    if (instance->rule == rule)
      level = level_excluding(database, literal, instance->values[literal->args[0]], level);
  return levels_compare(database->terms, level, ceiling) ? level : ABOVE_ALL_LEVELS;
}

/* Of two for one threshold, the lower leads to the other. */
static void add_tightening(Reviser *reviser, Revision tightening) {
  VEC_EACH (listed, reviser->revisions)
    if (listed->kind == TIGHTEN && listed->rule == tightening.rule &&
        listed->index == tightening.index) {
      if (levels_compare(reviser->space->task->terms, tightening.level, listed->level) < 0)
        *listed = tightening;
      return;
    }
  VEC_PUSH(reviser->revisions, tightening);
}

void list_tightenings(Reviser *reviser) {
  for (size_t rule = 0; rule < reviser->count; rule++)
    EACH_BIT (index, reviser->versions[rule]->draft.loose) {
      ThresholdLevel level = breaking_level(reviser, rule, index);
      if (level_is_finite(level))
        add_tightening(reviser, (Revision){TIGHTEN, (uint8_t)rule, (uint32_t)index, level});
    }
}
