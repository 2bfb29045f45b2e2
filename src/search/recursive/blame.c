/* Which literals may undo a trace: the rule instances that proved a negative, or led to a call that
 * diverged.
 *
 * A trace is a witness (search/witnesses.h) with a binding for each instance. If every rule of the
 * wanted program held on its instances, the example would end in the same way. A call or a loose
 * threshold may defeat any instance, as its answers are not final. */
#include "search/recursive/repair.h"

typedef struct {
  Repair *repair;
  bool blind;      /* there is no trace to go by */
  bool only_calls; /* there is room for no other literal */
  bool last;       /* the literal must undo every trace by itself */
  WitnessSet all;
  WitnessWeights weights;
} Blame;

static bool may_undo(const Blame *blame, size_t rule, const Step *step, const Trace *trace) {
  const Repair *repair = blame->repair;
  VEC_EACH (instance, *trace) {
    if (instance->rule != rule)
      continue;
    EACH_BIT (variable, step->reads)
      if (term_is_open(instance->values[variable]))
        return true;
    if (may_defeat(repair->space->database, &repair->versions[rule]->draft, step, instance->values))
      return true;
  }
  return false;
}

static WitnessSet traces_undone(const Blame *blame, size_t rule, const Move *move,
                                WitnessSet traces) {
  const Repair *repair = blame->repair;
  Step step;
  move_compile(repair->space->database, &repair->versions[rule]->draft, move, &step);
  WitnessSet undone = 0;
  EACH_BIT (trace, traces)
    if (may_undo(blame, rule, &step, &repair->traces[trace]))
      undone |= BIT(trace);
    else if (blame->last)
      return 0;
  return undone;
}

static WitnessSet traces_with(const Repair *repair, size_t rule) {
  WitnessSet found = 0;
  for (size_t trace = 0; trace < repair->trace_count; trace++)
    VEC_EACH (instance, repair->traces[trace])
      if (instance->rule == rule) {
        found |= BIT(trace);
        break;
      }
  return found;
}

static WitnessSet judge_move(Blame *blame, size_t rule, const Move *move, WitnessSet involved) {
  const Space *space = blame->repair->space;
  const Draft *draft = &blame->repair->versions[rule]->draft;
  bool call = literal_is_call(space->database, &move->literal);
  if (pruned_if(blame->repair->run, PRUNE_SIBLINGS, !move->cover) || (blame->only_calls && !call) ||
      !move_available(space, draft, move))
    return 0;
  bool loose = space->roles.items[move->literal.predicate].loose;
  WitnessSet undone = blame->blind || call || loose || (move_opens(draft, move) && !blame->last)
                          ? involved
                          : traces_undone(blame, rule, move, involved);
  pruned_if(blame->repair->run, PRUNE_WITNESS, !undone);
  weigh_defeats(&blame->weights, undone, move_weight(space, draft, move));
  return undone;
}

/* Appends a verdict for each of the rule's moves, and returns how many. */
static size_t judge_rule(Blame *blame, size_t rule) {
  Repair *repair = blame->repair;
  RuleVersion *version = repair->versions[rule];
  WitnessSet involved = blame->blind ? blame->all : traces_with(repair, rule);
  if (!involved || (blame->last && involved != blame->all) ||
      version->draft.rule.length >= space_opening(repair->space, &version->draft)->max_body)
    return 0;
  const Move *moves = version_moves(repair, version);
  for (size_t i = 0; i < version->move_count; i++)
    VEC_PUSH(repair->verdicts, judge_move(blame, rule, &moves[i], involved));
  repair->tabling.steps += (long)version->move_count;
  return version->move_count;
}

void list_literals(Repair *repair) {
  Shape shape = repair->shape;
  Blame blame = {repair, .blind = !repair->trace_count || !pruning_on(repair->run, PRUNE_WITNESS),
                 .only_calls = !repair_affords(repair, shape.least + 1),
                 .last = !shape.owes_a_call && !repair_affords(repair, shape.least + 2),
                 .all = (WitnessSet)low_bits(MAX(1, repair->trace_count))};
  size_t judged[MOST_RULES];
  repair->verdicts.count = 0;
  for (size_t rule = 0; rule < repair->count; rule++)
    judged[rule] = judge_rule(&blame, rule);
  size_t lightest = lightest_witness(&blame.weights, blame.all);
  const WitnessSet *verdict = repair->verdicts.items;
  for (size_t rule = 0; rule < repair->count; rule++)
    for (uint32_t move = 0; move < judged[rule]; move++)
      if (*verdict++ >> lightest & 1)
        VEC_PUSH(repair->revisions, (Revision){ADD_LITERAL, (uint8_t)rule, .index = move});
}
