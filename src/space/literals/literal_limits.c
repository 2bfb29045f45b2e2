/* What constants, numbers and metarules ask of a draft.
 *
 * A move that fails here fails beside any more literals too, and in whichever order they came, so
 * a strategy may drop it for the whole subtree. */
#include "space/space.h"

static Word operands_of(const Literal *literal) {
  return BIT(literal->args[0]) | BIT(literal->args[literal->arity - 2]);
}

/* Whether the literal would compute a value from itself. */
static bool is_circular(const Space *space, const Draft *draft, const Literal *literal) {
  Word sources = operands_of(literal), result = BIT(literal->args[literal->arity - 1]);
  for (size_t round = 0; round < draft->numerical && (result & draft->used); round++)
    for (const Literal *other = draft->rule.body; other < draft->rule.body + draft->rule.length;
         other++)
      if (other->arity > 1 && (sources & BIT(other->args[other->arity - 1])) &&
          database_predicate(space->database, other)->signature.numerical)
        sources |= operands_of(other);
  return sources & result;
}

static bool fits_numbers(const Space *space, const Draft *draft, const Predicate *predicate,
                         const Literal *literal) {
  Numerical kind = predicate->signature.numerical;
  if (!space->joins && draft->numerical >= space->task->limits.max_numeric)
    return false;
  size_t operand = literal->args[0], result = literal->args[literal->arity - 1];
  if (literal->arity > 1 && is_circular(space, draft, literal))
    return false;
  if (kind == NUMERICAL_ADD)
    return true;
  /* To compare or multiply a product is to do so to its operand, with another constant. */
  if (draft->products & BIT(operand))
    return false;
  return kind != NUMERICAL_MULT || !((draft->scaled | draft->products) & BIT(result));
}

/* An output cannot be unbound at the call if it is also an input, or if every caller binds it. */
static bool fits_fixed_mode(const Space *space, const Rule *rule, const Predicate *predicate,
                            const Literal *literal) {
  const Signature *head = &database_predicate(space->database, &rule->head)->signature;
  Word bound =
      rule->head.predicate < space->task->targets.count ? rule_head_vars(rule) : head->inputs;
  EACH_BIT (i, predicate->call_mode)
    bound |= BIT(literal->args[i]);
  EACH_BIT (i, low_bits(literal->arity) & ~predicate->call_mode)
    if (bound >> literal->args[i] & 1)
      return false;
  return true;
}

bool move_fits_language(const Space *space, const Draft *draft, const Move *move) {
  const Database *database = space->database;
  const Predicate *predicate = database_predicate(database, &move->literal);
  if (draft->rule.guard && (move->uses & database->predicates.items[draft->rule.guard]->fixed))
    return false;
  if (space->joins
          ? !move_fits_its_part(space, &draft->rule, move)
          : draft->constants + counted_constants(predicate) > space->task->limits.max_magic)
    return false;
  if (predicate->signature.numerical && !fits_numbers(space, draft, predicate, &move->literal))
    return false;
  if (has_fixed_mode(predicate) && !fits_fixed_mode(space, &draft->rule, predicate, &move->literal))
    return false;
  if (!space->task->metarules.count)
    return true;
  Literal literal = move_literal(draft, move);
  return draft_has_shape(space, draft, &literal);
}

void draft_note_language(const Space *space, const Move *move, Draft *child) {
  size_t index = child->rule.length - 1U;
  const Literal *literal = &child->rule.body[index];
  const Predicate *predicate = database_predicate(space->database, literal);
  Numerical kind = predicate->signature.numerical;
  child->constants += counted_constants(predicate);
  child->unread &= ~move->uses;
  if (!kind)
    return;
  child->numerical++;
  child->loose |= (uint32_t)space->roles.items[predicate->id].loose << index;
  VarSet result = 1U << literal->args[literal->arity - 1];
  if (!is_threshold(predicate))
    child->unread |= result & ~move->uses;
  if (kind != NUMERICAL_ADD)
    child->scaled |= 1U << literal->args[0];
  if (kind == NUMERICAL_MULT)
    child->products |= result;
}
