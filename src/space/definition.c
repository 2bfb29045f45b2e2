#include "space/definition.h"

#include "eval/coverage.h"
#include "eval/procedure.h"
#include "space/aleph_hooks.h"

/* A body is a set, so a copy cannot give it the size or the shape that the bias asks for. */
static bool repeats_a_literal(const Rule *rule) {
  for (size_t i = 0; i < rule->length; i++)
    for (size_t earlier = 0; earlier < i; earlier++)
      if (literal_equal(&rule->body[earlier], &rule->body[i]))
        return true;
  return false;
}

static bool contains_rule(const Space *space, const Draft *draft) {
  const Rule *rule = &draft->rule;
  assert(rule->variables <= draft->max_vars);
  return (space->joins || rule->length <= space->task->limits.max_body) &&
         draft_complete(space, draft) && !repeats_a_literal(rule) &&
         body_can_be_ordered(space, rule, low_bits(rule->length), 0) &&
         rule_keeps_modes(space, rule);
}

static bool facts_are_base_cases(const Space *space, const Rule *const *rules, size_t count,
                                 const CallGraph *graph) {
  for (size_t i = 0; i < count; i++) {
    size_t head = rules[i]->head.predicate;
    if (is_ground_head(space->database->predicates.items[rule_start(rules[i])]) &&
        !(graph && graph->reaches[head] >> head & 1))
      return false;
  }
  return true;
}

static bool literals_allowed(const Space *space, const Draft *drafts, size_t count) {
  ListedLiterals literals = {0};
  for (size_t i = 0; i < count; i++)
    list_rule_literals(space, &drafts[i].rule, true, 0, &literals);
  bool allowed = constraints_allow_literals(space->task->constraints, &literals);
  VEC_FREE(literals);
  return allowed;
}

/* Sizes and variables are counted in a big rule's parts, and in the other rules without it. Asking
 * about its literals is slow, so for a rule without calls that waits for join_literals_allowed().
 */
static bool constraints_hold(const Space *space, SpaceScratch *scratch, const Draft *drafts,
                             size_t count) {
  if (!space->joins)
    return space_allows(space, scratch, drafts, count);
  Draft small[MOST_RULES];
  size_t kept = 0;
  for (const Draft *draft = drafts; draft < drafts + count; draft++)
    if (!rule_is_big(space, &draft->rule, NULL))
      small[kept++] = *draft;
    else if (!space_contains_parts(space, scratch, &draft->rule))
      return false;
  Constraints *constraints = space->task->constraints;
  if (kept == count || !constraints_relate_literals(constraints))
    return !kept || space_allows(space, scratch, small, kept);
  if (count == 1 && !rule_has_call(space->database, &drafts->rule))
    return true;
  for (size_t i = 0; i < kept; i++)
    if (constraints_rule_out(space, scratch, &small[i]))
      return false;
  return (!kept || !constraints_measure_rules(constraints) ||
          space_allows(space, scratch, small, kept)) &&
         literals_allowed(space, drafts, count);
}

static bool contains_together(const Space *space, SpaceScratch *scratch, const Draft *drafts,
                              size_t count) {
  assert(count <= MOST_RULES);
  const Rule *rules[MOST_RULES];
  bool calls = false;
  for (size_t i = 0; i < count; i++) {
    if (!contains_rule(space, &drafts[i]))
      return false;
    rules[i] = &drafts[i].rule;
    calls |= rule_has_call(space->database, rules[i]);
  }
  CallGraph graph;
  if (calls && (!call_graph_allowed(space, rules, count, &graph) || graph.unpassed))
    return false;
  if (calls && graph.names_a_head)
    return facts_are_base_cases(space, rules, count, &graph) &&
           constraints_hold(space, scratch, drafts, count) &&
           hooks_allow_drafts(space, drafts, count);
  /* Rules without calls are learned one by one, so the constraints judge each alone. */
  for (size_t i = 0; i < count; i++)
    if (!constraints_hold(space, scratch, &drafts[i], 1) ||
        !hooks_allow_drafts(space, &drafts[i], 1))
      return false;
  return facts_are_base_cases(space, rules, count, NULL);
}

bool space_contains(const Space *space, SpaceScratch *scratch, const Draft *drafts, size_t count) {
  if (!space->independent_targets || count == 1 ||
      constraints_relate_rules(space->task->constraints))
    return contains_together(space, scratch, drafts, count);
  Draft own[MOST_RULES];
  for (size_t target = 0; target < space->task->targets.count; target++) {
    size_t owned = 0;
    for (size_t i = 0; i < count; i++)
      if (drafts[i].rule.head.predicate == target)
        own[owned++] = drafts[i];
    if (!contains_together(space, scratch, own, owned))
      return false;
  }
  return true;
}

bool draft_of_rule(const Space *space, const Rule *rule, Draft *draft) {
  draft_start(space, rule_start(rule), draft);
  for (size_t i = 0; i < rule->length; i++) {
    Draft shorter = *draft;
    Move move = literal_move(&shorter, rule->body[i]);
    if (!move_fits(space, &shorter, &move))
      return false;
    draft_extend(space, &shorter, &move, draft);
  }
  return true;
}

bool draft_lists_an_example(Solver *solver, const Draft *draft) {
  const Task *task = solver->database->task;
  assert(draft->rule.head.predicate < task->targets.count);
  return draft->constants &&
         !rule_covers_two(solver, &draft->rule,
                          &task->targets.items[draft->rule.head.predicate].positives);
}
