/* Running plans. */
#ifndef LAKATOS_EVAL_SOLVE_H
#define LAKATOS_EVAL_SOLVE_H

#include "eval/plan.h"
#include "logic/unify.h"

/* The answers that one run of a plan may try. */
enum { MOST_STEPS = 1000000 };

/* UNKNOWN: a call threw, or a limit was reached. */
typedef enum { NO, YES, UNKNOWN } Truth;

/* Values of at most two variables under which the rest of a plan fails. */
typedef struct {
  uint64_t place, values;
} Nogood;

/* One thread's state for solving. */
typedef struct {
  Database *database;
  Unifier unifier;
  long steps;     /* the answers tried so far */
  long work;      /* in steps of about a nanosecond; database_work() has the rest */
  long unsampled; /* the part of that which no predicate has been charged for */
  /* Counts a call that throws with an argument unbound as failing, and not as unknown. If it would
   * hold with that bound, mode_conflicts.h finds it out. */
  bool errors_fail;
  /* The last result is UNKNOWN only because a call failed on a value that an answer had left open.
   * So Prolog fails, but a further literal that binds the value may change that. */
  bool floundered;
  Literal culprit; /* the last call that did not finish, when run as Prolog */
  Nogood *nogoods;
  uint32_t learning_plans;
} Solver;

static inline Solver solver_new(Database *database) {
  return (Solver){database, .unifier = {.terms = database->terms}};
}
static inline void solver_free(Solver *solver) {
  unifier_free(&solver->unifier);
  free(solver->nogoods);
}

/* Whether the plan has a solution, where `values` holds the given variables. On YES it holds the
 * others too; one whose value is not ground is left open. */
Truth solve(Solver *solver, const Plan *plan, Term *values);
/* Lets many runs of one unchanged plan share their nogoods. */
typedef struct {
  uint32_t number, least_rows;
  VarSet conflict[MAX_BODY + 1]; /* by step, that of its last nogood */
} PlanNogoods;

void nogoods_start(Solver *solver, const Plan *plan, PlanNogoods *learned);
Truth solve_with_nogoods(Solver *solver, const Plan *plan, PlanNogoods *learned, Term *values);
/* As solve(), but as Prolog would find it: the first throw or loop on the way ends the search. */
Truth solve_as_prolog(Solver *solver, const Plan *plan, Term *values);
/* Receives each solution, and returns true to end the search. */
typedef bool (*Visitor)(void *data, const Term *values);
/* YES if the visitor ended the search. Otherwise NO if it saw every solution. */
Truth solve_each(Solver *solver, const Plan *plan, Term *values, Visitor visit, void *data);
Truth solve_each_as_prolog(Solver *solver, const Plan *plan, Term *values, Visitor visit,
                           void *data);

Answers step_call(Database *database, const Step *step, const Term *values);

/* The variables that the step reads must be ground. */
static inline Answers step_answers(Database *database, const Step *step, const Term *values) {
  return step->index ? index_find(step->index, values, step->sources)
                     : step_call(database, step, values);
}

/* Binds the step's variables to a ground row, unless a repeated variable rules it out. */
static inline bool step_bind(const Step *step, const Term *row, Term *values) {
  EACH_BIT (i, step->binding)
    values[step->literal.args[i]] = row[i];
  EACH_BIT (i, step->repeating)
    if (values[step->literal.args[i]] != row[i])
      return false;
  return true;
}

/* Extends `values` by one step alone. Anything open makes the answer UNKNOWN. */
static inline Truth step_extend(Database *database, const Step *step, Term *values) {
  if (database->task->prolog)
    EACH_BIT (variable, step->reads)
      if (term_is_open(values[variable]))
        return UNKNOWN;
  Answers answers = step_answers(database, step, values);
  for (size_t row = 0; !answers.open && row < answers.count; row++)
    if (step_bind(step, answers.rows + row * step->literal.arity, values))
      return YES;
  return answers.open || answers.unfinished ? UNKNOWN : NO;
}

#endif
