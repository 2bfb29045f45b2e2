/* Extending a draft, and the moves that follow. */
#include "space/space.h"

void draft_start(const Space *space, size_t start, Draft *draft) {
  const Predicate *guard = space->database->predicates.items[start];
  const Predicate *head = guard->base;
  const Signature *signature = &head->signature;
  assert(signature->in_head);
  *draft =
      (Draft){.rule = {.variables = signature->arity,
                       .head = head_literal(head->id, signature->arity),
                       .guard = is_guard(guard) ? guard->id : 0},
              .max_vars = space->joins
                              ? MAX_VARS
                              : MIN(space->narrowing.max_vars + count_bits(guard->fixed), MAX_VARS),
              .constants = is_ground_head(guard) ? 1 : counted_constants(guard)};
  draft->attached = rule_head_vars(&draft->rule);
  draft->safe = rule_inputs(space, &draft->rule);
  memcpy(draft->types, signature->types, sizeof signature->types);
}

void draft_extend(const Space *space, const Draft *draft, const Move *move, Draft *child) {
  Literal literal = move_literal(draft, move);
  const Term *types = database_predicate(space->database, &literal)->signature.types;
  assert(draft->rule.length < MAX_BODY && draft->rule.variables + move->fresh <= draft->max_vars);
  *child = *draft;
  Rule *rule = &child->rule;
  rule->body[rule->length++] = literal;
  rule->variables += move->fresh;
  for (size_t i = 0; i < literal.arity; i++)
    if (types[i] != ANY_TYPE)
      child->types[literal.args[i]] = types[i];
  VarSet vars = literal_vars(&literal);
  child->used |= vars;
  child->safe |= vars;
  if (space->extended)
    draft_note_language(space, move, child);
  if (!(draft->used & ~draft->attached))
    child->attached |= vars & draft->attached ? vars : 0;
  else
    EACH_BIT (i, rule_component(rule, draft->attached, 0))
      child->attached |= literal_vars(&rule->body[i]);
}

static bool within_cap(const Draft *draft, const Move *move, const Term *types, TypeCap cap) {
  Word added = 0;
  for (size_t i = 0; i < move->literal.arity; i++)
    if (types[i] == cap.type && move->literal.args[i] >= FRESH)
      added |= BIT(move->literal.args[i]);
  unsigned count = count_bits(added);
  for (size_t v = 0; added && v < draft->rule.variables; v++)
    count += draft->types[v] == cap.type;
  return count <= cap.most;
}

bool move_fits(const Space *space, const Draft *draft, const Move *move) {
  const Literal *literal = &move->literal;
  if (draft->rule.variables + move->fresh > draft->max_vars)
    return false;
  const Term *types = database_predicate(space->database, literal)->signature.types;
  for (size_t i = 0; space->partly_typed && i < literal->arity; i++)
    if (literal->args[i] < FRESH && !types_agree(draft->types[literal->args[i]], types[i]))
      return false;
  if (move->fresh && !space->joins)
    VEC_EACH (cap, space_root(space, draft)->caps)
      if (!within_cap(draft, move, types, *cap))
        return false;
  return !space->extended || move_fits_language(space, draft, move);
}

typedef struct {
  const Space *space;
  SpaceScratch *scratch;
  const Draft *child;
  VarSet new_vars;
  Moves *followers;
} Following;

static void offer(const Following *following, const Move *move, bool recheck) {
  const Space *space = following->space;
  const Draft *child = following->child;
  if ((recheck && !move_fits(space, child, move)) || move_redundant_after(space, child, move) ||
      (space->task->constraints && move_banned_after(space, following->scratch, child, move)))
    return;
  VEC_PUSH(*following->followers, *move);
}

/* Puts a variable in one fresh slot, and closes the gap in the slots' numbers. */
static bool fill_slot(const Following *following, Move *move, size_t slot, size_t variable) {
  Literal *literal = &move->literal;
  const Term *types = database_predicate(following->space->database, literal)->signature.types;
  for (size_t i = 0; i < literal->arity; i++)
    if (literal->args[i] == FRESH + slot) {
      if (!types_agree(following->child->types[variable], types[i]))
        return false;
      literal->args[i] = (uint8_t)variable;
    } else if (literal->args[i] > FRESH + slot)
      literal->args[i]--;
  move->uses |= 1U << variable;
  move->fresh--;
  move->known = move->defeats = 0;
  return true;
}

/* Offers each way to put distinct new variables in the slots from `first` on. */
static void offer_instances(const Following *following, const Move *move, size_t first) {
  for (size_t slot = first; slot < move->fresh; slot++)
    EACH_BIT (variable, following->new_vars & ~move->uses) {
      Move instance = *move;
      if (!fill_slot(following, &instance, slot, variable))
        continue;
      if (!move_redundant_alone(following->space, following->child, &instance))
        offer(following, &instance, true);
      offer_instances(following, &instance, slot);
    }
}

static bool has_had_its_one(const Space *space, const Rule *rule) {
  for (size_t i = 0; space->any_once && i < rule->length; i++)
    if (space->roles.items[rule->body[i].predicate].once)
      return true;
  return false;
}

void space_follow(const Space *space, SpaceScratch *scratch, const Draft *parent,
                  const Draft *child, const Move *moves, size_t count, Moves *followers) {
  VarSet new_vars = (VarSet)(low_bits(child->rule.variables) & ~low_bits(parent->rule.variables));
  Following following = {space, scratch, child, new_vars, followers};
  bool spent = has_had_its_one(space, &child->rule);
  for (const Move *move = moves; move < moves + count; move++) {
    if (spent && space->roles.items[move->literal.predicate].once)
      continue;
    bool has_instances = new_vars && move->fresh;
    offer(&following, move, has_instances || space->partly_typed || space->extended);
    if (!has_instances)
      continue;
    size_t first = followers->count;
    offer_instances(&following, move, 0);
    if (space->roles.items[move->literal.predicate].synonyms)
      moves_respell(space, followers, first);
  }
}

Move literal_move(const Draft *draft, Literal literal) {
  Move move = {.literal = literal};
  for (uint8_t *arg = move.literal.args; arg < move.literal.args + literal.arity; arg++)
    if (*arg >= draft->rule.variables) {
      move.fresh = MAX(move.fresh, *arg - draft->rule.variables + 1);
      *arg = (uint8_t)(*arg - draft->rule.variables + FRESH);
    }
  move.uses = literal_vars(&move.literal);
  return move;
}
