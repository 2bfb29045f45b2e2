/* Pruning by unfolding predicates that only take terms apart and put them together.
 *
 * If a pure predicate has one answer when nothing is bound, such as tail([_|T],T), it holds exactly
 * on that answer's instances. So a body fails everywhere if its literals do not unify with their
 * answers. And if that unification makes two variables the same, every binding does: the rule with
 * one for both is equivalent, no longer, has fewer variables, and is visited too. */
#include "space/space.h"

void space_find_pattern(Space *space, size_t id) {
  Database *database = space->database;
  Predicate *predicate = database->predicates.items[id];
  const Signature *signature = &predicate->signature;
  Role *role = &space->roles.items[id];
  if (!role->in_body || signature->in_head || !pruning_on(space->task->run, PRUNE_UNFOLDING))
    return;
  FactTable found = {.name = signature->name, .arity = signature->arity};
  const FactTable *answers = signature->facts ? signature->facts : &found;
  if (signature->arity && (signature->facts || background_unfold(database, predicate, &found)) &&
      answers->count == 1) {
    role->pattern =
        arena_copy(&database->arena, answers->cells.items, answers->arity, sizeof(Term));
    role->pattern_variables = count_variables(database->terms, role->pattern, answers->arity);
    space->unfolds |= role->pattern_variables;
  }
  VEC_FREE(found.cells);
}

static bool unify_literal(const Space *space, Unifier *unifier, const Literal *literal) {
  const Role *role = &space->roles.items[literal->predicate];
  uint32_t frame = unifier_frame(unifier, role->pattern_variables);
  for (size_t i = 0; i < literal->arity; i++)
    if (!unify(unifier, (Instance){space->database->variables[literal->args[i]], 0},
               (Instance){role->pattern[i], frame}))
      return false;
  return true;
}

static bool made_the_same(const Space *space, Unifier *unifier, size_t a, size_t b) {
  const Term *variables = space->database->variables;
  UnifierMark mark = unifier_mark(unifier);
  bool same = unify(unifier, (Instance){variables[a], 0}, (Instance){variables[b], 0}) &&
              unifier->trail.count == mark.trail;
  unifier_undo(unifier, mark);
  return same;
}

static bool names_a_term_twice(const Space *space, Unifier *unifier, const Draft *draft,
                               VarSet vars) {
  EACH_BIT (later, vars & ~rule_head_vars(&draft->rule))
    EACH_BIT (earlier, vars & low_bits(later))
      if (draft->types[earlier] == draft->types[later] &&
          made_the_same(space, unifier, earlier, later) && space_merges(space, draft->types[later]))
        return true;
  return false;
}

bool draft_unfolds_away(const Space *space, SpaceScratch *scratch, const Draft *draft) {
  const Rule *rule = &draft->rule;
  if (!space->unfolds || !space->roles.items[rule->body[rule->length - 1].predicate].pattern)
    return false;
  Unifier *unifier = &scratch->unifier;
  unifier->terms = space->task->terms;
  unifier_undo(unifier, (UnifierMark){0});
  unifier_frame(unifier, rule->variables);
  VarSet vars = 0;
  for (const Literal *literal = rule->body; literal < rule->body + rule->length; literal++)
    if (space->roles.items[literal->predicate].pattern) {
      if (!unify_literal(space, unifier, literal))
        return pruned_if(space->task->run, PRUNE_UNFOLDING, true);
      vars |= literal_vars(literal);
    }
  return pruned_if(space->task->run, PRUNE_UNFOLDING,
                   names_a_term_twice(space, unifier, draft, vars));
}
