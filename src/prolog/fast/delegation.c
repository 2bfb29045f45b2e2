#include "prolog/fast/interpreter_internal.h"

#include <limits.h>

/* A call of a carrier on the path to the goal that is running. */
typedef struct CarrierCall {
  const struct CarrierCall *earlier;
  size_t first_frame; /* of its clauses */
  uint32_t depth;
} CarrierCall;

typedef struct Suspension {
  Resolution *state;
  const Continuation *here;
  Term module, name;
  size_t arity;
  Instance args[MAX_ARITY];
  NativePredicate *callee;
} Suspension;

static void take_arguments(const Terms *terms, Instance goal, Instance *args) {
  for (size_t i = 0; i < term_arity(terms, goal.term); i++)
    args[i] = (Instance){term_args(terms, goal.term)[i], goal.frame};
}

/* Turns call(p(X),Y) into p(X,Y). False if the closure is not callable, or the goal too wide. */
static bool apply_closure(Suspension *goal) {
  const Unifier *unifier = &goal->state->unifier;
  const Terms *terms = unifier->terms;
  Instance closure = unifier_follow(unifier, *goal->args);
  TermKind kind = term_kind(terms, closure.term);
  size_t own = term_arity(terms, closure.term), more = goal->arity - 1;
  if ((kind != TERM_ATOM && kind != TERM_COMPOUND) || own + more > MAX_ARITY)
    return false;
  memmove(goal->args + own, goal->args + 1, more * sizeof *goal->args);
  take_arguments(terms, closure, goal->args);
  goal->module = goal->state->interpreter->own;
  goal->name = term_name(terms, closure.term);
  goal->arity = own + more;
  return true;
}

static bool read_goal(const Continuation *here, Suspension *goal) {
  const Terms *terms = goal->state->unifier.terms;
  goal->module = here->goal->module;
  goal->name = term_name(terms, here->goal->term);
  goal->arity = term_arity(terms, here->goal->term);
  if (goal->arity > MAX_ARITY)
    return false;
  take_arguments(terms, (Instance){here->goal->term, here->frame}, goal->args);
  while (goal->name == goal->state->interpreter->call && goal->arity)
    if (!apply_closure(goal))
      return false;
  return true;
}

static NativePredicate *find_carrier(const Suspension *goal, NativeGoal *written) {
  Interpreter *interpreter = goal->state->interpreter;
  const Terms *terms = interpreter->terms;
  LIST_EACH (each, terms, goal->state->delegate->carriers) {
    const Term *carrier = term_args(terms, *each);
    if (carrier[1] != goal->name || term_node(terms, carrier[2])->integer != (int64_t)goal->arity)
      continue;
    NativePredicate *callee =
        written->kind == GOAL_CALL
            ? native_callee(interpreter, written)
            : interpreter_find_in(interpreter, goal->module, goal->name, goal->arity);
    return callee->clause_count ? callee : NULL;
  }
  return NULL;
}

/* The goal is in a clause of the latest call whose frames do not all come after the goal's. */
static uint32_t depth_at(const Resolution *state, uint32_t frame) {
  const CarrierCall *caller = state->carrier;
  while (caller->first_frame > frame)
    caller = caller->earlier;
  return caller->depth;
}

static void suspend_other(const Continuation *here, Suspension *goal, SuspendedCall *call) {
  goal->arity = 2;
  goal->args[0] = (Instance){here->goal->module, 0};
  goal->args[1] = (Instance){here->goal->term, here->frame};
  call->kind = CALL_OF_OTHER;
}

Unwind delegate_goal(Resolution *state, const Continuation *here) {
  Delegate *delegate = state->delegate;
  Suspension goal = {state, .here = here};
  SuspendedCall call = {CALL_OF_PASSED, .rest = &goal};
  bool callable = read_goal(here, &goal);
  while (call.marker < delegate->marker_count && delegate->markers[call.marker] != goal.name)
    call.marker++;
  if (callable && (goal.callee = find_carrier(&goal, here->goal))) {
    call.kind = CALL_OF_CARRIER;
    call.depth = depth_at(state, here->frame) + 1;
    return delegate->solve(delegate, &call);
  }
  if (!callable || call.marker == delegate->marker_count)
    suspend_other(here, &goal, &call);
  call.arity = goal.arity;
  unifier_resolve(&state->unifier, goal.args, goal.arity, call.args);
  return delegate->solve(delegate, &call);
}

Unwind delegate_answer(Resolution *state) {
  Term row[MAX_ARITY];
  unifier_resolve(&state->unifier, state->question, state->arity, row);
  return state->delegate->take(state->delegate, row);
}

Unwind interpreter_resume(const SuspendedCall *call, const Term *row) {
  const Suspension *goal = call->rest;
  Unifier *unifier = &goal->state->unifier;
  UnifierMark mark = unifier_mark(unifier);
  uint32_t frame = unifier_frame(unifier, count_variables(unifier->terms, row, goal->arity));
  Unwind end = FAILED;
  if (call->kind != CALL_OF_OTHER || *row != unifier->terms->nil)
    end = resolve_with_row(goal->state, goal->args, goal->arity, row, frame, goal->here->next);
  else if (unify(unifier, goal->args[1], (Instance){row[1], frame}))
    end = resolve_with_waiting(goal->state, goal->here);
  if (!end)
    unifier_undo(unifier, mark);
  return end;
}

static Unwind enter(Resolution *state, const NativePredicate *callee, const Instance *args,
                    uint32_t depth, const Continuation *next) {
  CarrierCall entered = {state->carrier, state->unifier.cells.count, depth};
  state->carrier = &entered;
  Unwind end = resolve_with_clauses(state, callee, args, next);
  state->carrier = entered.earlier;
  return end;
}

Unwind interpreter_enter(const SuspendedCall *call) {
  const Suspension *goal = call->rest;
  return enter(goal->state, goal->callee, goal->args, call->depth, goal->here->next);
}

Unwind interpreter_run_delegating(NativePredicate *callee, const Term *args, Unifier *unifier,
                                  Delegate *delegate) {
  Terms *terms = callee->interpreter->terms;
  Resolution state = {callee->interpreter, *unifier, .arity = callee->arity, .goals_left = INT_MAX,
                      .delegate = delegate};
  state.unifier.terms = terms;
  state.unifier.met_cycle = false;
  unifier_frame(&state.unifier, count_variables(terms, args, callee->arity));
  for (size_t i = 0; i < callee->arity; i++)
    state.question[i].term = args[i];
  Unwind end = enter(&state, callee, state.question, 0, NULL);
  unifier_undo(&state.unifier, (UnifierMark){0});
  *unifier = state.unifier;
  return end;
}
