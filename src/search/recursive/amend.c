/* Revising a program that has loose thresholds or negated calls.
 *
 * A threshold that is tightened breaks a proof as a further literal would, but at no cost.
 *
 * Under an odd number of negations, the revisions change places: a failed positive may need a
 * literal in the rule that made a negated call fail, and a proved negative may need a rule that
 * does so. Take the heads whose answers would have to grow, and those whose answers would have to
 * shrink. If the wanted program had no further rule that fires for the first, and kept every proof
 * of the second that the run used, then stratum by stratum it would get the example wrong too. */
#include "eval/threshold.h"
#include "search/recursive/repair.h"

#include <math.h>

typedef struct {
  Repair *repair;
  uint32_t probe;
  GoalEnd end;
  Word growing;   /* heads */
  Word shrinking; /* rules */
} Amendment;

static void find_polarities(Amendment *amendment) {
  const Repair *repair = amendment->repair;
  const Shaping *shaping = &repair->level->shaping;
  const Database *database = shaping->space->database;
  Word heads[2] = {BIT(repair->level->probes->all.items[amendment->probe].head), 0};
  for (size_t round = 0; round < 2 * repair->count; round++)
    for (size_t i = 0; i < 2 * repair->count; i++) {
      const Rule *rule = repair->rules[i / 2];
      size_t odd = i % 2;
      for (size_t n = 0;
           (heads[odd] >> head_number(shaping, rule->head.predicate) & 1) && n < rule->length; n++)
        if (literal_is_call(database, &rule->body[n]))
          heads[odd ^ literal_is_negated(database, &rule->body[n])] |=
              BIT(head_number(shaping, rule->body[n].predicate));
    }
  bool failed = amendment->end == GOAL_FAILED;
  /* Either kind of change may keep a run from reaching the call that diverges. */
  if (amendment->end > GOAL_PROVED)
    heads[0] = heads[1] = heads[0] | heads[1];
  amendment->growing = heads[!failed];
  amendment->shrinking = 0;
  for (size_t i = 0; i < repair->count; i++)
    amendment->shrinking |=
        (heads[failed] >> head_number(shaping, repair->rules[i]->head.predicate) & 1) << i;
}

/* Leaves this example's calls in the tables. A run that overran shows nothing, so gives no trace.
 */
static void take_trace(const Amendment *amendment) {
  Repair *repair = amendment->repair;
  repair_restart(repair);
  repair->trace_count =
      amendment->end != GOAL_OVERRAN && repair_prove(repair, amendment->probe) == amendment->end;
  repair->traces->count = 0;
  if (!repair->trace_count)
    return;
  tabling_trace(&repair->tabling, repair->traces);
  tabling_trace_denials(&repair->tabling, amendment->shrinking, repair->traces);
}

/* The least that breaks some instance in the trace; infinite if an earlier branch has had that. */
static double breaking_level(const Repair *repair, size_t rule, size_t index) {
  const Database *database = repair->space->database;
  const Literal *literal = &repair->rules[rule]->body[index];
  double ceiling = INFINITY, level = INFINITY;
  VEC_EACH (earlier, repair->ceilings)
    if (earlier->rule == rule && earlier->index == index)
      ceiling = fmin(ceiling, earlier->level);
  VEC_EACH (instance, *repair->traces)
    if (instance->rule == rule)
      level = fmin(level,
                   level_excluding(database, literal, instance->values[literal->args[0]], ceiling));
  return level;
}

static void list_tightenings(Repair *repair) {
  for (size_t rule = 0; rule < repair->count; rule++)
    EACH_BIT (index, repair->versions[rule]->draft.loose) {
      double level = breaking_level(repair, rule, index);
      if (isfinite(level))
        VEC_PUSH(repair->revisions, (Revision){TIGHTEN, (uint8_t)rule, (uint32_t)index, level});
    }
}

bool list_amendments(Repair *repair, uint32_t probe, GoalEnd end) {
  bool loose = false, negates = repair->shape.negates;
  for (size_t i = 0; repair->space->extended && i < repair->count; i++)
    loose |= repair->versions[i]->draft.loose != 0;
  if (!negates && (!loose || end == GOAL_FAILED))
    return false;
  Amendment amendment = {repair, probe, .end = end, .growing = 0};
  if (negates)
    find_polarities(&amendment);
  take_trace(&amendment);
  list_tightenings(repair);
  if (affords_literal(repair))
    list_literals(repair);
  if (amendment.growing && repair_affords(repair, repair->shape.size + SMALLEST_RULE))
    list_rules(repair, amendment.growing, repair->trace_count);
  return true;
}
