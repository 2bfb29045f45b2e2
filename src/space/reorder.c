/* Searching the orders of a body for one that Prolog runs without an error. Each failure names the
 * call at fault, which rules out every order that guards that call no better. */
#include "space/space.h"

/* A literal that did not finish in a mode. It also does not in that mode after fewer literals,
 * since they let through at least the same bindings. */
typedef struct {
  Literal literal;
  Mode mode;
  Word before; /* as places in the first order */
} FailedCall;

typedef struct {
  const Space *space;
  Rule *rule;
  Solver *solver;
  bool (*accept)(void *data, const Rule *rule);
  void *data;
  uint8_t origins[MAX_BODY]; /* the places in the first order */
  VEC(FailedCall) failures;
  long blind_tries; /* left for orders that fail without a culprit */
  bool blind;       /* there has been one */
} Reordering;

static bool known_to_fail(const Reordering *reordering, size_t place) {
  const Rule *rule = reordering->rule;
  VarSet bound = rule_head_vars(rule);
  Word before = 0;
  for (size_t i = 0; i < place; i++) {
    bound |= literal_vars(&rule->body[i]);
    before |= BIT(reordering->origins[i]);
  }
  VEC_EACH (failure, reordering->failures)
    if (literal_equal(&failure->literal, &rule->body[place]) && !(before & ~failure->before) &&
        failure->mode == literal_mode(&failure->literal, bound))
      return true;
  return false;
}

static bool try_order(Reordering *reordering) {
  const Rule *rule = reordering->rule;
  /* Predicate 0 is a target, so it stands for no culprit. */
  Literal *culprit = &reordering->solver->culprit;
  *culprit = (Literal){0};
  if (reordering->accept(reordering->data, rule))
    return true;
  FailedCall failure = {.literal = *culprit};
  VarSet bound = rule_head_vars(rule);
  for (size_t i = 0; i < rule->length; bound |= literal_vars(&rule->body[i++])) {
    if (culprit->predicate && literal_equal(&rule->body[i], culprit)) {
      failure.mode = literal_mode(culprit, bound);
      VEC_PUSH(reordering->failures, failure);
      return false;
    }
    failure.before |= BIT(reordering->origins[i]);
  }
  reordering->blind = true;
  reordering->blind_tries--;
  return false;
}

static bool prefix_fails(const Reordering *reordering, size_t length) {
  for (size_t place = 0; place < length; place++)
    if (known_to_fail(reordering, place))
      return true;
  return false;
}

/* Running a literal sooner only guards the others, unless it changes the mode of one that fails. */
static bool changes_a_failing_mode(const Reordering *reordering, const Literal *literal,
                                   VarSet safe) {
  VEC_EACH (failure, reordering->failures)
    if (!literal_equal(&failure->literal, literal) &&
        (literal_vars(&failure->literal) & literal_vars(literal) & ~safe))
      return true;
  return false;
}

static void swap_literals(Reordering *reordering, size_t a, size_t b) {
  Literal *body = reordering->rule->body, literal = body[a];
  uint8_t origin = reordering->origins[a];
  body[a] = body[b], body[b] = literal;
  reordering->origins[a] = reordering->origins[b], reordering->origins[b] = origin;
}

static bool try_orders(Reordering *reordering, size_t placed, VarSet safe) {
  Rule *rule = reordering->rule;
  if (placed == rule->length)
    return try_order(reordering);
  Literal *next = &rule->body[placed];
  bool worth_more = true;
  for (size_t other = placed; worth_more && other < rule->length; other++) {
    if (!literal_may_come_next(reordering->space, rule, next, &rule->body[other], safe))
      continue;
    swap_literals(reordering, placed, other);
    if (!known_to_fail(reordering, placed) &&
        try_orders(reordering, placed + 1, safe | literal_vars(next)))
      return true;
    worth_more = reordering->blind_tries > 0 && !prefix_fails(reordering, placed) &&
                 (reordering->blind || known_to_fail(reordering, placed) ||
                  changes_a_failing_mode(reordering, next, safe));
    swap_literals(reordering, placed, other);
  }
  return false;
}

bool space_find_order(const Space *space, Rule *rule, Solver *solver,
                      bool (*accept)(void *data, const Rule *rule), void *data) {
  /* Without a culprit the rule is too slow as a whole, and the first order is the fastest known. */
  enum { BLIND_TRIES = 24 };
  Reordering reordering = {space, rule, solver, accept, data, .blind_tries = BLIND_TRIES};
  for (uint8_t i = 0; i < rule->length; i++)
    reordering.origins[i] = i;
  bool found = try_orders(&reordering, 0, rule_inputs(space, rule));
  VEC_FREE(reordering.failures);
  return found;
}
