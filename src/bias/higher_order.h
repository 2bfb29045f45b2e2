/* Body predicates that take predicates as arguments (docs/higher-order.md).
 *
 * A literal of such a predicate is a form, filled with a predicate for each parameter. The passed
 * predicate may be a closure over variables of the rule, its context: in maplist(plus(N),A,B) the
 * literal's variables are N, A and B. */
#ifndef LAKATOS_BIAS_HIGHER_ORDER_H
#define LAKATOS_BIAS_HIGHER_ORDER_H

#include "bias/task.h"

/* The predicates that one literal passes, and the names that Hopper's declarations reserve. */
enum { MOST_PARAMETERS = 4, MOST_RESERVED = 16 };

typedef struct {
  uint32_t position;
  /* Of what is passed: its context comes first. With a name, as under Hopper's declarations, only
   * the predicate of that name may be invented for it. */
  Signature passed;
  uint32_t context, first_context; /* how many variables of the literal, and the first */
  bool committed;                  /* as in CalledArgument */
} PredicateParameter;

/* One way to call a higher-order predicate: with these contexts, types and directions. */
typedef struct HigherOrderForm {
  Term name;
  uint32_t arity;
  Signature literal;            /* over its variables, and with the name that the bias uses */
  uint8_t variables[MAX_ARITY]; /* by position, for the arguments that are not predicates */
  size_t parameter_count;
  PredicateParameter parameters[MOST_PARAMETERS];
  Term opaque, carriers; /* as in CalledArgument, for all the parameters */
  /* It is one of Task.callers: its clauses name what it is passed, which is in no argument. */
  bool calls_by_name;
  bool may_hide; /* it commits to an answer, and may do so differently when more is bound */
} HigherOrderForm;

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define EACH_PARAMETER(parameter, form)                                                            \
  for (const PredicateParameter *parameter = (form)->parameters;                                   \
       parameter < (form)->parameters + (form)->parameter_count; parameter++)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline bool form_is_hoppers(const HigherOrderForm *form) {
  return form->parameters->passed.name != NO_TERM;
}

/* The goal that passes the predicates of these names, with these values for the variables. */
Term form_goal(Terms *terms, const HigherOrderForm *form, const Term *names, const Term *values);
/* Only its arguments. */
void form_arguments(Terms *terms, const HigherOrderForm *form, const Term *names,
                    const Term *values, Term *args);
/* The reverse, for arguments whose closures have the form's contexts. */
void form_values(const Terms *terms, const HigherOrderForm *form, const Term *args, Term *values);
/* Whether a declared predicate has the arity, types and directions to be passed here. */
bool parameter_accepts(const PredicateParameter *parameter, const Signature *signature);
/* The literal's signature once it passes these predicates, whose types its context takes. Returns
 * false if those clash. */
bool form_signature(const HigherOrderForm *form, const Signature *const *passed,
                    Signature *signature);

/* Whether the first form has every literal of the second, with the same predicates. */
bool form_subsumes(const HigherOrderForm *general, const HigherOrderForm *form);

/* The one of Task.callers for this body predicate, or NULL. */
const HigherOrderForm *target_caller(const Task *task, const Signature *signature);

/* The parameter that Hopper's declarations give this name, or NULL. */
const PredicateParameter *reserving_parameter(const Task *task, Term name, size_t arity);
/* How many parameters have such a name. */
size_t count_reserved(const Task *task);
/* Whether a program may invent a predicate in order to pass it. */
bool task_invents_arguments(const Task *task);
/* Whether what is passed to some parameter may matter by failing. */
bool task_commits_to_calls(const Task *task);
bool task_has_opaque_form(const Task *task);
/* Whether the bias has body_pred(P,N,ho) for it, */
bool is_marked_ho(const Task *task, const Signature *signature);
/* or else it has the name of one that needs no mark. */
bool may_be_higher_order(const Task *task, const Signature *signature);
/* Whether SWI-Prolog has a higher-order predicate of this name, which needs no `ho`. */
bool is_library_higher_order(const Terms *terms, Term name);

#endif
