/* Running a higher-order predicate on a program's own predicates. Its clauses run as in Prolog, and
 * each call of what it was passed goes to the tables. So map(inv1,[a,b],[c,d]) leaves the calls
 * inv1(a,c) and inv1(b,d) there, which are in effect the examples of inv1. */
#include "eval/derived.h"
#include "eval/passing.h"
#include "eval/tabling_internal.h"
#include "prolog/fast/delegation.h"

/* A call that the interpreter hands over takes as long as so many steps of a rule. */
enum { CALL_STEPS = 2 };

typedef struct {
  Delegate delegate;
  Tabling *tabling;
  Subgoal *table;
  const Passing *passing;
  size_t first_premise; /* in the tabling's, where those of the path so far start */
  double ways;
  bool stopped; /* by its table, and not by the interpreter */
} HigherOrderRun;

/* GOAL_FAILED leaves the end of the whole run as it is. */
static Unwind stop(HigherOrderRun *run, GoalEnd end) {
  run->stopped = true;
  if (end)
    halt(run->tabling, end);
  if (end == GOAL_THREW)
    run->tabling->thrower = NO_RULE;
  return GAVE_UP;
}

/* As in a rule, a call that throws only fails, until the program is run as Prolog. */
static Unwind resume_with_rows(HigherOrderRun *run, const SuspendedCall *call, Answers answers) {
  for (size_t row = 0; row < answers.count; row++) {
    run->tabling->steps++;
    Unwind end = interpreter_resume(call, answers.rows + row * call->arity);
    if (end)
      return end;
  }
  if (answers.threw)
    return run->tabling->as_prolog ? stop(run, GOAL_THREW) : FAILED;
  return answers.unfinished ? stop(run, GOAL_DIVERGED) : FAILED;
}

/* A condition that holds unwinds to its start, and the answer stays a premise of what follows. */
static Unwind resume_with_answer(HigherOrderRun *run, const SuspendedCall *call,
                                 TabledAnswer *answer) {
  Tabling *tabling = run->tabling;
  double ways = run->ways;
  run->ways *= answer->ways;
  tabling->steps++;
  size_t earlier = tabling->premises.count;
  VEC_PUSH(tabling->premises, answer);
  Unwind end = interpreter_resume(call, answer->key.args);
  if (!end)
    tabling->premises.count = earlier;
  run->ways = ways;
  if (tabling->end == GOAL_DIVERGED)
    VEC_PUSH(tabling->causes, answer);
  return end;
}

/* After a cut or in a condition, the literal's answers depend on which calls fail, as under a
 * negation. So the call must not wait for the literal itself. If it has several answers, they also
 * depend on the order of the rules, which the search does not vary. */
static bool commit_to(HigherOrderRun *run, Subgoal *called) {
  called->denied = true;
  if (called->first && called->first->next)
    run->tabling->solver.database->saw_order = run->passing->form;
  return called->complete;
}

static Unwind call_head(HigherOrderRun *run, const SuspendedCall *call) {
  Tabling *tabling = run->tabling;
  Term args[MAX_ARITY];
  CallStyle style = {.as_prolog = tabling->as_prolog};
  for (size_t i = 0; i < call->arity; i++) {
    args[i] = term_is_open(call->args[i]) ? NO_TERM : call->args[i];
    style.bound |= (Mode)(args[i] != NO_TERM) << i;
  }
  style.once = style.bound == low_bits(call->arity);
  Subgoal *called = tabling_call(tabling, run->passing->passed[call->marker], style, args);
  if (tabling->end)
    return stop(run, GOAL_FAILED);
  if (run->passing->form->parameters[call->marker].committed && !commit_to(run, called))
    return stop(run, GOAL_DIVERGED);
  run->table->work += run->ways * called->work;
  Unwind end = FAILED;
  for (TabledAnswer *answer = called->first; answer && !end; answer = answer->next)
    end = resume_with_answer(run, call, answer);
  return end;
}

static Unwind answer_call(HigherOrderRun *run, const SuspendedCall *call) {
  Database *database = run->tabling->solver.database;
  if (call->kind == CALL_OF_CARRIER)
    return call->depth > run->tabling->limits.depth ? stop(run, GOAL_DIVERGED)
                                                    : interpreter_enter(call);
  if (call->kind == CALL_OF_OTHER)
    return resume_with_rows(run, call, database_call_goal(database, call->args));
  Predicate *passed = run->passing->passed[call->marker];
  if (call->arity != passed->signature.arity)
    return resume_with_rows(run, call, (Answers){.threw = true});
  return passed->signature.in_head
             ? call_head(run, call)
             : resume_with_rows(run, call, database_call(database, passed, call->args));
}

typedef struct {
  HigherOrderRun *run;
  const SuspendedCall *call;
  Unwind end;
} NestedCall;

static void *answer_nested(void *data) {
  NestedCall *nested = data;
  nested->end = answer_call(nested->run, nested->call);
  return NULL;
}

static Unwind solve_call(Delegate *delegate, const SuspendedCall *call) {
  HigherOrderRun *run = (HigherOrderRun *)delegate;
  Tabling *tabling = run->tabling;
  tabling->steps += CALL_STEPS;
  if (tabling->steps > tabling->last_step || run_stopped(tabling->solver.database->task->run))
    return stop(run, GOAL_OVERRAN);
  run->table->work += run->ways;
  NestedCall nested = {run, call, FAILED};
  tabling_nest(tabling, answer_nested, &nested);
  return nested.end;
}

static Unwind take_answer(Delegate *delegate, const Term *row) {
  HigherOrderRun *run = (HigherOrderRun *)delegate;
  Tabling *tabling = run->tabling;
  const HigherOrderForm *form = run->passing->form;
  Term values[MAX_ARITY];
  form_values(tabling->solver.database->terms, form, row, values);
  const Predicate *literal = run->table->predicate;
  select_cells(values, free_positions(literal), values);
  for (size_t i = 0; !run->table->style.once && i < literal->signature.arity; i++)
    if (term_is_open(values[i]))
      return stop(run, GOAL_DIVERGED);
  size_t premises = tabling->premises.count - run->first_premise;
  Derivation derivation = {NO_RULE,
                           values,
                           literal->signature.arity,
                           premises ? tabling->premises.items + run->first_premise : NULL,
                           premises,
                           run->ways};
  return tabling_add_answer(tabling, run->table, &derivation) ? stop(run, GOAL_FAILED) : FAILED;
}

void run_higher_order(Tabling *tabling, Subgoal *table) {
  const Database *database = tabling->solver.database;
  const Passing *passing = table->predicate->passing;
  const HigherOrderForm *form = passing->form;
  Term own[MAX_ARITY] = {0}, values[MAX_ARITY] = {0}, args[MAX_ARITY];
  for (size_t i = 0, unbound = 0; i < table->predicate->signature.arity; i++)
    own[i] = table->key.args[i] ? table->key.args[i] : database->variables[unbound++];
  form_arguments(database->terms, form, passing->markers,
                 insert_constants(table->predicate, own, values), args);
  HigherOrderRun run = {
      {passing->markers, form->parameter_count, form->carriers, solve_call, .take = take_answer},
      tabling,
      table,
      passing,
      tabling->premises.count,
      .ways = 1};
  Unifier unifier =
      tabling->unifiers.count ? tabling->unifiers.items[--tabling->unifiers.count] : (Unifier){0};
  if (interpreter_run_delegating(passing->clauses, args, &unifier, &run.delegate) && !run.stopped)
    halt(tabling, GOAL_DIVERGED); /* on a cyclic term */
  if (run.delegate.left_a_goal_waiting)
    tabling->solver.database->left_waiting = form;
  VEC_PUSH(tabling->unifiers, unifier);
  tabling->premises.count = run.first_premise;
}
