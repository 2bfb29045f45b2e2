/* Matching drafts against metarules. Literals and variables map one to one; two predicate
 * variables may stand for one predicate. Constants take no place in a shape. */
#include "space/space.h"

typedef struct {
  uint8_t images[MAX_VARS];          /* of the draft's variables, from 1 */
  VarSet taken;                      /* the metarule's variables */
  uint32_t used;                     /* its body literals */
  uint32_t predicates[MAX_BODY + 1]; /* what its symbols stand for, from 1 */
} Match;

typedef struct {
  const Database *database;
  const Metarule *metarule;
  const Literal *literals[MAX_BODY + 1];
  size_t count;
} Matching;

static bool match_literal(const Matching *matching, Match *match, const Literal *literal,
                          const Literal *shape) {
  const Predicate *predicate = database_predicate(matching->database, literal);
  uint32_t id = predicate->positive->id + 1;
  uint32_t *meant = &match->predicates[shape->predicate];
  Term name = matching->metarule->names[shape->predicate];
  if (literal->arity != shape->arity ||
      (name ? name != predicate->signature.name : *meant && *meant != id))
    return false;
  *meant = id;
  for (size_t i = 0; i < literal->arity; i++) {
    uint8_t *image = &match->images[literal->args[i]];
    if (*image ? *image != shape->args[i] + 1 : match->taken >> shape->args[i] & 1)
      return false;
    *image = shape->args[i] + 1;
    match->taken |= 1U << shape->args[i];
  }
  return true;
}

static bool match_body(const Matching *matching, const Match *match, size_t next) {
  if (next == matching->count)
    return true;
  const Metarule *metarule = matching->metarule;
  const Literal *literal = matching->literals[next];
  bool negated = is_negated(database_predicate(matching->database, literal));
  EACH_BIT (i, low_bits(metarule->shape.length) & ~match->used &
                   (negated ? metarule->negated : ~metarule->negated)) {
    Match further = *match;
    further.used |= 1U << i;
    if (match_literal(matching, &further, literal, &metarule->shape.body[i]) &&
        match_body(matching, &further, next + 1))
      return true;
  }
  return false;
}

static Literal head_without_constants(const Database *database, const Rule *rule) {
  Literal head = {.predicate = rule->head.predicate};
  EACH_BIT (i, low_bits(rule->head.arity) & ~database->predicates.items[rule_start(rule)]->fixed)
    head.args[head.arity++] = rule->head.args[i];
  return head;
}

bool draft_has_shape(const Space *space, const Draft *draft, const Literal *more) {
  const Rule *rule = &draft->rule;
  Matching matching = {.database = space->database};
  if (more)
    matching.literals[matching.count++] = more;
  for (size_t i = 0; i < rule->length; i++)
    matching.literals[matching.count++] = &rule->body[i];
  Literal head = head_without_constants(space->database, rule);
  VEC_EACH (metarule, space->task->metarules) {
    size_t length = metarule->shape.length;
    Match match = {0};
    matching.metarule = metarule;
    if ((more ? length >= matching.count : length == matching.count) &&
        match_literal(&matching, &match, &head, &metarule->shape.head) &&
        match_body(&matching, &match, 0))
      return true;
  }
  return false;
}
