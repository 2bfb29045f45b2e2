/* Delayed goals, in clauses that run with a delegate. An answer from Prolog comes back without
 * them, so the goal that gave it is asked again whenever one of its variables is bound. */
#include "prolog/fast/interpreter_internal.h"

typedef struct WaitingGoal {
  struct WaitingGoal *earlier;
  const Continuation *goal;
  Term answered; /* the goal as its answer left it */
  bool woken;    /* on the current path */
} WaitingGoal;

static Term current_instance(Resolution *state, const Continuation *goal) {
  Term term;
  unifier_resolve(&state->unifier, &(Instance){goal->goal->term, goal->frame}, 1, &term);
  return term;
}

Unwind resolve_with_waiting(Resolution *state, const Continuation *goal) {
  WaitingGoal waiting = {state->waiting, goal, current_instance(state, goal), false};
  state->waiting = &waiting;
  Unwind end = resolve_rest(state, goal->next);
  state->waiting = waiting.earlier;
  return end;
}

bool wake_waiting_goal(Resolution *state, const Continuation *rest, Unwind *end) {
  bool any = false;
  for (WaitingGoal *waiting = state->waiting; waiting; waiting = waiting->earlier) {
    if (waiting->woken)
      continue;
    any = true;
    if (current_instance(state, waiting->goal) == waiting->answered)
      continue;
    Continuation again = *waiting->goal;
    again.next = rest;
    waiting->woken = true;
    *end = delegate_goal(state, &again);
    waiting->woken = false;
    return true;
  }
  /* Goals that outlive the whole answer, or the test of a condition, are taken to hold together.
   * Only Prolog knows whether they do. */
  state->delegate->left_a_goal_waiting |= any && (!rest || !rest->goal);
  return false;
}
