/* Answers with delayed goals, as dif/2, freeze/2, when/2 and clpfd leave.
 *
 * Such an answer comes back as an open one, without its goals. So the step is run again whenever a
 * later one binds any of its variables, which is when Prolog would wake them. */
#ifndef LAKATOS_EVAL_DELAYED_GOALS_H
#define LAKATOS_EVAL_DELAYED_GOALS_H

#include "eval/solve.h"

/* For a run of a plan in the solver's unifier. */
typedef struct {
  Solver *solver;
  const Step *steps;
  Word waiting;                 /* the steps whose answers may have delayed goals, */
  Term arguments[MAX_BODY + 1]; /* and for each, the list of its arguments after that answer */
} DelayedGoals;

/* Notes the answer that a step has just been unified with. Returns the steps that this wakes, which
 * no longer wait. */
Word delayed_after_answer(DelayedGoals *delayed, size_t place);
/* Whether the goals that still wait agree with each other, as X #< 3 and X #> 5 do not. */
Truth delayed_goals_agree(const DelayedGoals *delayed);

#endif
