/* Revising a program that has negated calls.
 *
 * Under an odd number of negations, the revisions change places: a failed positive may need a
 * literal in the rule that made a negated call fail, and a proved negative may need a rule that
 * does so. Take the heads whose answers would have to grow, and those whose answers would have to
 * shrink. If the wanted program had no further rule that fires for the first, and kept every proof
 * of the second that the run used, then stratum by stratum it would get the example wrong too. */
#include "search/recursive/revision.h"

typedef struct {
  Reviser *reviser;
  uint32_t goal;
  GoalEnd end;
  Word growing;   /* heads */
  Word shrinking; /* rules */
} Polarities;

/* A head that a higher-order predicate commits to, as include/3 does, counts as both. */
static void follow_call(const Predicate *call, bool odd, Word heads[2]) {
  heads[odd ^ is_negated(call)] |= called_heads(call);
  heads[odd == is_negated(call)] |= passing_of(call) ? passing_of(call)->committed : 0;
}

/* Adds the heads that a rule calls to those under an even and an odd number of negations. */
static void follow_calls(const Reviser *reviser, const Rule *rule, Word heads[2]) {
  const Database *database = reviser->space->database;
  for (size_t odd = 0; odd < 2; odd++)
    if (heads[odd] >> head_number(database, &rule->head) & 1)
      for (const Literal *call = rule->body; call < rule->body + rule->length; call++)
        if (literal_is_call(database, call))
          follow_call(database_predicate(database, call), odd, heads);
}

static void find_polarities(Polarities *polarities) {
  const Reviser *reviser = polarities->reviser;
  Word heads[2] = {BIT(reviser->level->goals->all.items[polarities->goal].head), 0};
  for (size_t round = 0; round < 2 * reviser->count; round++)
    for (size_t i = 0; i < reviser->count; i++)
      follow_calls(reviser, reviser->rules[i], heads);
  bool failed = polarities->end == GOAL_FAILED;
  /* Either kind of change may keep a run from reaching the call that diverges. */
  if (polarities->end > GOAL_PROVED)
    heads[0] = heads[1] = heads[0] | heads[1];
  polarities->growing = heads[!failed];
  polarities->shrinking = 0;
  for (size_t i = 0; i < reviser->count; i++)
    polarities->shrinking |=
        (heads[failed] >> head_number(reviser->space->database, &reviser->rules[i]->head) & 1) << i;
}

/* Leaves this example's calls in the tables. A run that overran shows nothing, so gives no trace.
 */
static void take_trace(const Polarities *polarities) {
  Reviser *reviser = polarities->reviser;
  reviser_restart(reviser);
  reviser->trace_count = polarities->end != GOAL_OVERRAN &&
                         reviser_prove(reviser, polarities->goal) == polarities->end;
  reviser->traces->count = 0;
  if (!reviser->trace_count)
    return;
  tabling_trace(&reviser->tabling, reviser->traces);
  tabling_trace_negated(&reviser->tabling, polarities->shrinking, reviser->traces);
}

void list_under_negation(Reviser *reviser, uint32_t goal, GoalEnd end) {
  Polarities polarities = {reviser, goal, .end = end, .growing = 0};
  find_polarities(&polarities);
  take_trace(&polarities);
  list_tightenings(reviser);
  if (affords_literal(reviser))
    list_literals(reviser);
  if (polarities.growing &&
      reviser_affords(reviser, reviser->summary.size + smallest_rule(reviser->space)))
    list_rules(reviser, polarities.growing, reviser->trace_count);
}
