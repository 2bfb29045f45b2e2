#include "space/aleph_hooks.h"

#include "source/aleph/hooks.h"
#include "source/unfold.h"
#include "space/literals/vocabulary.h"

static bool allow(const Space *space, Program program) {
  task_unfold(space->task, &program);
  bool allowed = hooks_allow(space->task, program.clauses.items, program.clauses.count);
  program_free(&program);
  return allowed;
}

/* A body of up to five literals has no more orders. */
enum { MOST_HOOK_ORDERS = 120, ALL_ORDERS_LENGTH = 5 };

static bool try_orders(const Space *space, Rule *rule, size_t placed, VarSet safe, int *tries) {
  if (placed == rule->length) {
    Program program = {0};
    VEC_PUSH(program.clauses, rule_clause(space->database, rule));
    --*tries;
    return allow(space, program);
  }
  Literal *next = &rule->body[placed], first = *next;
  for (Literal *other = next; *tries && other < rule->body + rule->length; other++) {
    if (!literal_ready(space, rule, other, safe))
      continue;
    *next = *other, *other = first;
    if (try_orders(space, rule, placed + 1, safe | literal_vars(next), tries))
      return true;
    *other = *next, *next = first;
  }
  return false;
}

bool order_for_hooks(const Space *space, Rule *rule) {
  int tries = MOST_HOOK_ORDERS;
  if (!task_has_hooks(space->task) || try_orders(space, rule, 0, rule_inputs(space, rule), &tries))
    return true;
  if (!tries && rule->length > ALL_ORDERS_LENGTH)
    space->database->vocabulary->left_out_orders = true;
  return false;
}

bool hooks_allow_drafts(const Space *space, const Draft *drafts, size_t count) {
  Program program = {0};
  bool allowed = true;
  for (size_t i = 0; task_has_hooks(space->task) && allowed && i < count; i++) {
    Rule rule = drafts[i].rule;
    space_order(space, &rule);
    allowed = order_for_hooks(space, &rule);
    if (count > 1)
      VEC_PUSH(program.clauses, rule_clause(space->database, &rule));
  }
  if (allowed && program.clauses.count)
    return allow(space, program);
  program_free(&program);
  return allowed;
}
