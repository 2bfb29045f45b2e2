/* Matching drafts against metarules. Literals and variables map one to one; two predicate
 * variables may stand for one predicate. Constants take no place in a shape. */
#include "logic/matching.h"
#include "space/space.h"

typedef struct {
  const Database *database;
  const Metarule *metarule;
  const Predicate *head;
} ShapeMatch;

static bool may_stand_for(const Metarule *metarule, size_t symbol, const Predicate *predicate) {
  return !metarule->names[symbol] || metarule->names[symbol] == predicate->signature.name;
}

/* A predicate is the same one whatever its sign and its constants. */
static const Predicate *plain_form(const Predicate *predicate) {
  const Predicate *called = predicate->called;
  return called->fixed ? called->base : called;
}

/* Checks the sign and the predicate of the literal that was placed last. */
static MatchAdvice check_symbol(Embedding *embedding, size_t placed, Word image) {
  (void)image;
  const ShapeMatch *match = embedding->data;
  const Metarule *metarule = match->metarule;
  const Rule *shape = &metarule->shape;
  size_t place = embedding->places[placed - 1], symbol = shape->body[place].predicate;
  const Predicate *predicate =
      database_predicate(match->database, &embedding->literals[placed - 1]);
  if (is_negated(predicate) != (metarule->negated >> place & 1) ||
      !may_stand_for(metarule, symbol, predicate))
    return MATCH_BACKTRACK;
  for (size_t i = 0; !metarule->names[symbol] && i < placed; i++) {
    const Literal *earlier = i ? &shape->body[embedding->places[i - 1]] : &shape->head;
    const Predicate *meant =
        i ? database_predicate(match->database, &embedding->literals[i - 1]) : match->head;
    if (earlier->predicate == symbol && plain_form(meant) != plain_form(predicate))
      return MATCH_BACKTRACK;
  }
  return placed == embedding->count ? MATCH_STOP : MATCH_CONTINUE;
}

static Literal head_without_constants(const Database *database, const Rule *rule) {
  Literal head = {.predicate = rule->head.predicate};
  EACH_BIT (i, low_bits(rule->head.arity) & ~database->predicates.items[rule_start(rule)]->fixed)
    head.args[head.arity++] = rule->head.args[i];
  return head;
}

bool draft_has_shape(const Space *space, const Draft *draft, const Literal *more) {
  const Rule *rule = &draft->rule;
  Literal literals[MAX_BODY + 1], head = head_without_constants(space->database, rule);
  size_t count = 0;
  if (more)
    literals[count++] = *more;
  for (size_t i = 0; i < rule->length; i++)
    literals[count++] = rule->body[i];
  ShapeMatch match = {space->database, .head = database_predicate(space->database, &rule->head)};
  Embedding embedding = {literals, count, .any_predicate = true, check_symbol, .data = &match};
  VEC_EACH (metarule, space->task->metarules) {
    const Rule *shape = embedding.into = &metarule->shape;
    if ((more ? shape->length < count : shape->length != count) ||
        !may_stand_for(metarule, shape->head.predicate, match.head))
      continue;
    match.metarule = metarule;
    embedding_reset(&embedding, 0);
    if (embedding_add(&embedding, &head, &shape->head) && embedding_search(&embedding))
      return true;
  }
  return false;
}
