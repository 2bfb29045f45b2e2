/* With --join, the limits on a rule bound each of its parts instead. A part only grows as literals
 * are added, so a move that does not fit never will. */
#include "logic/matching.h"
#include "space/definition.h"

static bool within_limits(const Space *space, const Rule *rule, Word members, const Move *more) {
  const Limits *limits = &space->task->limits;
  const Predicate *start = space->database->predicates.items[rule_start(rule)];
  VarSet variables = rule_head_vars(rule) & ~start->fixed;
  unsigned length = 0, constants = counted_constants(start), numerical = 0;
  EACH_BIT (i, members | (more ? BIT(MAX_BODY) : 0)) {
    const Literal *literal = i < MAX_BODY ? &rule->body[i] : &more->literal;
    const Predicate *predicate = database_predicate(space->database, literal);
    variables |= literal_vars(literal);
    length++;
    constants += counted_constants(predicate);
    numerical += predicate->signature.numerical != NOT_NUMERICAL;
  }
  return length <= limits->max_body && constants <= limits->max_magic &&
         numerical <= limits->max_numeric &&
         count_bits(variables) + (more ? more->fresh : 0) <= limits->max_vars;
}

bool move_fits_its_part(const Space *space, const Rule *rule, const Move *move) {
  return within_limits(space, rule, rule_component(rule, move->uses, rule_head_vars(rule)), move);
}

bool rule_is_big(const Space *space, const Rule *rule, const Move *more) {
  return space->joins && !within_limits(space, rule, low_bits(rule->length), more);
}

bool space_contains_parts(const Space *space, SpaceScratch *scratch, const Rule *rule) {
  for (Word left = low_bits(rule->length), members; space->task->constraints && left;
       left &= ~members) {
    size_t first = lowest_bit(left);
    members =
        BIT(first) | rule_component(rule, literal_vars(&rule->body[first]), rule_head_vars(rule));
    Rule part = {.head = rule->head, .guard = rule->guard};
    EACH_BIT (i, members)
      part.body[part.length++] = rule->body[i];
    literals_renumber(part.body, part.length, rule->head.arity);
    Draft draft;
    if (!draft_of_rule(space, &part, &draft) || constraints_rule_out(space, scratch, &draft))
      return false;
  }
  return true;
}
