/* From a set of literals to a clause that runs. */
#include "space/space.h"

#include <math.h>

/* Tests come first, then the literal with the fewest answers. A call of a head comes late, so that
 * its arguments are as bound as they can be, but before a scan of a whole relation. */
static float literal_rank(const Space *space, const Literal *literal, VarSet bound) {
  const Predicate *predicate = database_predicate(space->database, literal);
  Mode mode = literal_mode(literal, bound);
  float unbound = (float)(literal->arity - count_bits(mode));
  if (predicate->signature.in_head)
    return (mode ? 1e20F : 1e35F) * (1 + unbound + (mode & 1 ? 0 : 0.5F));
  float fanout = unbound > 0 ? predicate_fanout(predicate, mode) : -1;
  return !mode && fanout > 2 ? 1e22F * fminf(fanout, 1e12F) : fanout;
}

bool literals_can_run(const Space *space, const Rule *rule, Word members, VarSet *safe) {
  for (Word before = 0; members != before;) {
    before = members;
    EACH_BIT (i, members)
      if (literal_ready(space, &rule->body[i], *safe)) {
        *safe |= literal_vars(&rule->body[i]);
        members &= ~BIT(i);
      }
  }
  return !members;
}

bool body_can_be_ordered(const Space *space, const Rule *rule, Word members, VarSet supplied) {
  return !space->any_restricted ||
         literals_can_run(space, rule, members, &(VarSet){rule_inputs(space, rule) | supplied});
}

bool body_stands_alone(const Space *space, const Rule *rule, Word members, VarSet supplied) {
  VarSet attached = rule_head_vars(rule);
  Word left = members;
  for (Word before = 0; left != before;) {
    before = left;
    EACH_BIT (i, left) {
      VarSet vars = literal_vars(&rule->body[i]);
      if (!vars || (vars & attached)) {
        attached |= vars;
        left &= ~BIT(i);
      }
    }
  }
  return !left && body_can_be_ordered(space, rule, members, supplied);
}

void space_order(const Space *space, Rule *rule) {
  VarSet safe = rule_inputs(space, rule), bound = rule_head_vars(rule);
  for (Literal *next = rule->body; next < rule->body + rule->length; next++) {
    Literal *best = next;
    float least = INFINITY;
    for (Literal *literal = next; literal < rule->body + rule->length; literal++) {
      float rank =
          literal_ready(space, literal, safe) ? literal_rank(space, literal, bound) : INFINITY;
      if (rank < least)
        least = rank, best = literal;
    }
    Literal chosen = *best;
    memmove(next + 1, next, (size_t)(best - next) * sizeof *next);
    *next = chosen;
    safe |= literal_vars(next);
    bound |= safe;
  }
}

typedef struct {
  const Space *space;
  Rule *rule;
  int tries;
  bool (*accept)(void *data, const Rule *rule);
  void *data;
} Reordering;

static bool try_orders(Reordering *reordering, size_t placed, VarSet safe) {
  Rule *rule = reordering->rule;
  if (placed == rule->length) {
    reordering->tries--;
    return reordering->accept(reordering->data, rule);
  }
  Literal *next = &rule->body[placed], first = *next;
  for (Literal *other = next; reordering->tries && other < rule->body + rule->length; other++) {
    if (!literal_ready(reordering->space, other, safe))
      continue;
    *next = *other, *other = first;
    if (try_orders(reordering, placed + 1, safe | literal_vars(next)))
      return true;
    *other = *next, *next = first;
  }
  return false;
}

bool space_find_order(const Space *space, Rule *rule, bool (*accept)(void *data, const Rule *rule),
                      void *data) {
  enum { MOST_ORDERS = 24 };
  return try_orders(&(Reordering){space, rule, MOST_ORDERS, accept, data}, 0,
                    rule_inputs(space, rule));
}

static Term head_term(const Database *database, const Rule *rule) {
  const Predicate *start = database->predicates.items[rule_start(rule)];
  Term args[MAX_ARITY];
  for (size_t i = 0; i < rule->head.arity; i++)
    args[i] = start->fixed >> i & 1 ? start->constants[i] : database->variables[rule->head.args[i]];
  return term_compound(database->terms, start->signature.name, args, rule->head.arity);
}

ProgramClause rule_clause(const Database *database, const Rule *rule) {
  Term goals[MAX_BODY];
  for (size_t i = 0; i < rule->length; i++)
    goals[i] = literal_goal(database, &rule->body[i]);
  return (ProgramClause){head_term(database, rule),
                         term_list(database->terms, goals, rule->length, database->terms->nil),
                         rule_size(rule)};
}
