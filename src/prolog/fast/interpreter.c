/* Depth-first resolution, with the rest of the proof as a chain of continuations. */
#include "prolog/fast/interpreter_internal.h"

enum {
  /* Below the least limit that a call of Prolog has, and shallow enough for the C stack. */
  MOST_GOALS = 4000,
  MOST_ROWS = 200000,
  LEAST_CREDIT = -64,
};

Unwind resolve_with_row(Resolution *state, const Instance *args, size_t arity, const Term *row,
                        uint32_t frame, const Continuation *rest) {
  for (size_t i = 0; i < arity; i++)
    if (!unify(&state->unifier, args[i], (Instance){row[i], frame}))
      return state->unifier.met_cycle ? GAVE_UP : FAILED;
  return resolve_rest(state, rest);
}

static Unwind try_facts(Resolution *state, NativePredicate *callee, const Instance *args,
                        const Continuation *rest) {
  Term resolved[MAX_ARITY];
  unifier_resolve(&state->unifier, args, callee->arity, resolved);
  Answers rows = indexed_facts_find(&callee->facts, resolved);
  UnifierMark mark = unifier_mark(&state->unifier);
  for (size_t n = 0; n < rows.count; n++, unifier_undo(&state->unifier, mark)) {
    Unwind end = --state->rows_left < 0 ? GAVE_UP
                                        : resolve_with_row(state, args, callee->arity,
                                                           rows.rows + n * callee->arity, 0, rest);
    if (end)
      return end;
  }
  return FAILED;
}

Unwind resolve_with_clauses(Resolution *state, const NativePredicate *callee, const Instance *args,
                            const Continuation *rest) {
  Unwind choice = ++state->choices;
  UnifierMark mark = unifier_mark(&state->unifier);
  for (size_t n = 0; n < callee->clause_count; n++, unifier_undo(&state->unifier, mark)) {
    const NativeClause *clause = &callee->clauses[n];
    Continuation body = {clause->body, unifier_frame(&state->unifier, clause->variables), choice,
                         rest};
    Unwind end = resolve_with_row(state, args, callee->arity, clause->head, body.frame, &body);
    if (end)
      return end == choice ? FAILED : end;
  }
  return FAILED;
}

static Unwind call(Resolution *state, NativePredicate *callee, const Instance *args,
                   const Continuation *rest) {
  if (!callee->known)
    return GAVE_UP;
  return callee->facts.table ? try_facts(state, callee, args, rest)
                             : resolve_with_clauses(state, callee, args, rest);
}

static Unwind run_call(Resolution *state, const Continuation *here) {
  NativeGoal *goal = here->goal;
  const Terms *terms = state->unifier.terms;
  size_t arity = term_arity(terms, goal->term);
  Instance args[MAX_ARITY];
  for (size_t i = 0; i < arity; i++)
    args[i] = (Instance){term_args(terms, goal->term)[i], here->frame};
  return call(state, native_callee(state->interpreter, goal), args, here->next);
}

static Unwind run_part(Resolution *state, const Continuation *here, size_t part) {
  return resolve_rest(
      state, &(Continuation){here->goal->parts[part], here->frame, here->choice, here->next});
}

/* A cut in the test is the test's own. */
static Unwind run_if(Resolution *state, const Continuation *here) {
  UnifierMark mark = unifier_mark(&state->unifier);
  Continuation passed = {.choice = ++state->choices};
  Unwind local = ++state->choices;
  Unwind end =
      resolve_rest(state, &(Continuation){here->goal->parts[0], here->frame, local, &passed});
  if (end == GAVE_UP)
    return end;
  if (end != passed.choice)
    unifier_undo(&state->unifier, mark);
  return run_part(state, here, end == passed.choice ? 1 : 2);
}

static Unwind run_or(Resolution *state, const Continuation *here) {
  UnifierMark mark = unifier_mark(&state->unifier);
  Unwind end = run_part(state, here, 0);
  if (end)
    return end;
  unifier_undo(&state->unifier, mark);
  return run_part(state, here, 1);
}

static Unwind take_answer(Resolution *state) {
  Term row[MAX_ARITY];
  unifier_resolve(&state->unifier, state->question, state->answers->arity, row);
  fact_table_add(state->answers, row);
  return state->unifier.renamed.count > MAX_VARS || (state->unfolding && state->answers->count > 1)
             ? GAVE_UP
             : FAILED;
}

static Unwind run_unknown(Resolution *state, const Continuation *here) {
  return state->delegate ? delegate_goal(state, here) : GAVE_UP;
}

Unwind resolve_rest(Resolution *state, const Continuation *rest) {
  Unwind woken;
  if (state->waiting && wake_waiting_goal(state, rest, &woken))
    return woken;
  if (!rest)
    return state->delegate ? delegate_answer(state) : take_answer(state);
  NativeGoal *goal = rest->goal;
  if (!goal)
    return rest->choice;
  if (--state->goals_left < 0 || (state->unfolding && goal->impure))
    return GAVE_UP;
  switch (goal->kind) {
  case GOAL_AND: {
    Continuation second = {goal->parts[1], rest->frame, rest->choice, rest->next};
    return resolve_rest(state, &(Continuation){goal->parts[0], rest->frame, rest->choice, &second});
  }
  case GOAL_OR:
    return run_or(state, rest);
  case GOAL_IF:
    return run_if(state, rest);
  case GOAL_CUT: {
    Unwind end = resolve_rest(state, rest->next);
    return end ? end : rest->choice;
  }
  case GOAL_BUILT_IN: {
    TestResult result =
        goal->built_in(&state->unifier, term_args(state->unifier.terms, goal->term), rest->frame);
    if (state->unifier.met_cycle)
      return GAVE_UP;
    if (result == TEST_UNKNOWN)
      return run_unknown(state, rest);
    return result == TEST_HOLDS ? resolve_rest(state, rest->next) : FAILED;
  }
  case GOAL_CALL:
    return state->delegate ? delegate_goal(state, rest) : run_call(state, rest);
  default:
    return run_unknown(state, rest);
  }
}

static CallReport prove(NativePredicate *callee, const Term *args, FactTable *answers,
                        bool unfolding) {
  Terms *terms = callee->interpreter->terms;
  Resolution state = {callee->interpreter, {.terms = terms}, .answers = answers,
                      MOST_GOALS,          MOST_ROWS,        .unfolding = unfolding};
  unifier_frame(&state.unifier, count_variables(terms, args, answers->arity));
  for (size_t i = 0; i < answers->arity; i++)
    state.question[i].term = args[i];
  bool finished = call(&state, callee, state.question, NULL) == FAILED;
  unifier_free(&state.unifier);
  if (!finished)
    answers->count = answers->cells.count = 0;
  return (CallReport){finished ? CALL_FINISHED : CALL_EXCEEDED,
                      .inferences = MOST_GOALS - state.goals_left + MOST_ROWS - state.rows_left};
}

CallReport interpreter_call(NativePredicate *callee, const Term *args, FactTable *answers) {
  if (callee->credit < LEAST_CREDIT)
    return (CallReport){.end = CALL_EXCEEDED};
  CallReport report = prove(callee, args, answers, false);
  if (!callee->interpreter->holds_credit &&
      (report.end != CALL_FINISHED || callee->credit < -LEAST_CREDIT))
    callee->credit += report.end == CALL_FINISHED ? 4 : -1;
  return report;
}

void interpreter_hold_credit(Interpreter *interpreter, bool holds) {
  if (interpreter)
    interpreter->holds_credit = holds;
}

bool interpreter_unfold(NativePredicate *callee, const Term *variables, FactTable *answers) {
  return prove(callee, variables, answers, true).end == CALL_FINISHED;
}
