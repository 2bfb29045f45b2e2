/* The limits that Aleph's modes put on a whole rule: the depth i, and each mode's recall. */
#include "space/space.h"

static const Signature *declared(const Space *space, const Literal *literal) {
  return &database_predicate(space->database, literal)->base->signature;
}

/* A layer holds the literals whose inputs come from the head and the layers before. */
static bool within_depth(const Space *space, const Rule *rule, unsigned layers) {
  const Signature *head = &database_predicate(space->database, &rule->head)->signature;
  VarSet known = head->inputs;
  uint32_t left = (uint32_t)low_bits(rule->length);
  for (; layers && left; layers--) {
    VarSet before = known;
    EACH_BIT (i, left)
      if (!(database_predicate(space->database, &rule->body[i])->signature.inputs &
            ~literal_mode(&rule->body[i], before))) {
        known |= literal_vars(&rule->body[i]);
        left &= ~(1U << i);
      }
  }
  return !left;
}

static bool same_call(const Space *space, const Literal *a, const Literal *b) {
  bool same = declared(space, a) == declared(space, b);
  EACH_BIT (i, database_predicate(space->database, a)->signature.inputs)
    same = same && a->args[i] == b->args[i];
  return same;
}

/* A rule uses at most `recall` answers of one call. */
static bool within_recall(const Space *space, const Rule *rule) {
  for (const Literal *literal = rule->body; literal < rule->body + rule->length; literal++) {
    unsigned recall = declared(space, literal)->recall, uses = 0;
    for (const Literal *other = rule->body; recall && other <= literal; other++)
      uses += same_call(space, literal, other);
    if (uses > recall)
      return false;
  }
  return true;
}

bool rule_keeps_modes(const Space *space, const Rule *rule) {
  unsigned depth = space->task->limits.max_depth;
  if (space->has_fixed_modes && !rule_keeps_fixed_modes(space, rule))
    return false;
  return !space->task->aleph ||
         (within_recall(space, rule) && (!depth || within_depth(space, rule, depth)));
}
