/* From a set of literals to a clause that runs. */
#include "space/space.h"

#include <math.h>

/* Tests come first, then the literal with the fewest answers. A call of a head comes late, so that
 * its arguments are as bound as they can be, but before a scan of a whole relation. */
static float literal_rank(const Space *space, const Literal *literal, VarSet bound) {
  const Predicate *predicate = database_predicate(space->database, literal);
  Mode mode = literal_mode(literal, bound);
  float unbound = (float)(literal->arity - count_bits(mode));
  /* Without directions, nothing says that the head's rules can run with an argument unbound. */
  bool risks_unbound =
      !predicate->signature.directed && (space->any_restricted || space->task->limits.non_datalog);
  if (predicate->signature.in_head)
    return (mode && !risks_unbound ? 1e20F : 1e35F) *
           (1 + unbound + (mode & 1 ? 0 : 0.5F) + (mode ? 0 : MAX_ARITY));
  float fanout = unbound > 0 ? predicate_fanout(predicate, mode) : -1;
  return !mode && fanout > 2 ? 1e22F * fminf(fanout, 1e12F) : fanout;
}

bool literals_can_run(const Space *space, const Rule *rule, Word members, VarSet *safe) {
  for (Word before = 0; members != before;) {
    before = members;
    EACH_BIT (i, members)
      if (literal_ready(space, rule, &rule->body[i], *safe)) {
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

/* The outputs of a fixed mode, which no earlier literal may mention. */
static VarSet reserved_by(const Space *space, const Literal *literal) {
  const Predicate *predicate = database_predicate(space->database, literal);
  VarSet reserved = 0;
  EACH_BIT (i, has_fixed_mode(predicate) ? low_bits(literal->arity) & ~predicate->call_mode : 0)
    reserved |= 1U << literal->args[i];
  return reserved;
}

bool literal_may_come_next(const Space *space, const Rule *rule, const Literal *next,
                           const Literal *literal, VarSet safe) {
  for (; space->has_fixed_modes && next < rule->body + rule->length; next++)
    if (next != literal && (reserved_by(space, next) & literal_vars(literal)))
      return false;
  return literal_ready(space, rule, literal, safe);
}

/* A literal that needs a value waits for all that might still bind it: an answer may have left it
 * open, or a recursive call may have left the head's output unbound. */
static float waiting_rank(const Space *space, const Literal *literal, VarSet ground) {
  const Predicate *predicate = database_predicate(space->database, literal);
  return predicate_usable(predicate, literal_mode(literal, ground)) ? -INFINITY : 1e37F;
}

static VarSet left_open(const Space *space, const Literal *literal, VarSet ground) {
  const Predicate *predicate = database_predicate(space->database, literal);
  bool open =
      space->answers_open && predicate_answers_open(predicate, literal_mode(literal, ground));
  return open ? literal_vars(literal) & ~ground : 0;
}

/* Returns whether every literal found a place. The head's variables in `unbound` may be so. */
static bool order_greedily(const Space *space, Rule *rule, VarSet unbound) {
  VarSet safe = rule_inputs(space, rule) & ~unbound, ground = safe;
  VarSet bound = rule_head_vars(rule) & ~unbound;
  bool valid = true, waits = space->answers_open || space->has_fixed_modes;
  for (Literal *next = rule->body; next < rule->body + rule->length; next++) {
    Literal *best = next;
    float least = INFINITY;
    for (Literal *literal = next; literal < rule->body + rule->length; literal++) {
      if (!literal_may_come_next(space, rule, next, literal, safe))
        continue;
      float rank = literal_rank(space, literal, bound);
      rank = waits ? fmaxf(rank, waiting_rank(space, literal, ground)) : rank;
      if (rank < least)
        least = rank, best = literal;
    }
    valid &= least < INFINITY;
    Literal chosen = *best;
    memmove(next + 1, next, (size_t)(best - next) * sizeof *next);
    *next = chosen;
    ground |= literal_vars(next) & ~left_open(space, next, ground);
    safe |= literal_vars(next);
    bound |= safe;
  }
  return valid;
}

/* The examples bind every argument, but a predicate that is passed is meant to compute its outputs.
 * Without directions that is most often its last, and it gets an order that can if there is one. So
 * does a target for an argument that an example gives as `_`. */
void space_order(const Space *space, Rule *rule) {
  const Predicate *head = database_predicate(space->database, &rule->head);
  VarSet last = rule->head.arity > 1 ? 1U << (rule->head.arity - 1) : 0;
  VarSet outputs = head->signature.directed ? rule_head_vars(rule) & ~head->signature.inputs : last;
  VarSet unbound = head->is_argument ? outputs : head->signature.blanks;
  if (!unbound || !order_greedily(space, rule, unbound))
    order_greedily(space, rule, 0);
}

bool rule_keeps_fixed_modes(const Space *space, const Rule *rule) {
  Rule copy = *rule;
  return order_greedily(space, &copy, 0);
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
