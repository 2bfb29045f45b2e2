/* Whether a clause has the shape of a metarule: literals and variables match one to one. */
#include "verify/outline.h"

/* What a metarule's symbols stand for so far. */
typedef struct {
  Term variables[MAX_VARS];
  const Signature *predicates[MAX_BODY + 1];
  uint32_t taken; /* its body literals */
} Instantiation;

static bool instantiate_variable(Instantiation *chosen, size_t symbol, Term variable) {
  for (size_t other = 0; other < MAX_VARS; other++)
    if (chosen->variables[other] == variable)
      return other == symbol;
  if (chosen->variables[symbol])
    return false;
  chosen->variables[symbol] = variable;
  return true;
}

/* Constants take no place in a shape. */
static bool instantiate_literal(const Metarule *metarule, const Literal *shape,
                                const OutlineLiteral *literal, Instantiation *chosen) {
  const GoalReading *reading = literal->readings.items;
  const Signature *signature = reading->signature, **meant = &chosen->predicates[shape->predicate];
  Term name = metarule->names[shape->predicate];
  if (name ? name != signature->name : *meant && *meant != signature)
    return false;
  *meant = signature;
  size_t next = 0;
  for (const Term *arg = reading->args; arg < reading->args + signature->arity; arg++)
    if (term_is_open(*arg) &&
        (next == shape->arity || !instantiate_variable(chosen, shape->args[next++], *arg)))
      return false;
  return next == shape->arity;
}

static bool instantiate_body(const Metarule *metarule, const OutlineClause *clause, size_t next,
                             const Instantiation *chosen) {
  if (next == clause->body.count)
    return true;
  const OutlineLiteral *literal = &clause->body.items[next];
  EACH_BIT (i, low_bits(metarule->shape.length) & ~chosen->taken) {
    Instantiation further = *chosen;
    further.taken |= 1U << i;
    if (literal->negated == (metarule->negated >> i & 1) &&
        instantiate_literal(metarule, &metarule->shape.body[i], literal, &further) &&
        instantiate_body(metarule, clause, next + 1, &further))
      return true;
  }
  return false;
}

void check_metarules(Outline *outline, const OutlineClause *clause) {
  VEC_EACH (metarule, outline->task->metarules) {
    Instantiation chosen = {0};
    if (metarule->shape.length == clause->body.count &&
        instantiate_literal(metarule, &metarule->shape.head, &clause->head, &chosen) &&
        instantiate_body(metarule, clause, 0, &chosen))
      return;
  }
  if (outline->task->metarules.count)
    violate(outline, clause, "it matches no metarule");
}
