/* Reading a task's higher-order declarations, once its bias is declared and its background loaded.
 */
#ifndef LAKATOS_SOURCE_POPPER_HIGHER_ORDER_FORMS_H
#define LAKATOS_SOURCE_POPPER_HIGHER_ORDER_FORMS_H

#include "bias/higher_order.h"
#include "prolog/meta_calls.h"

/* Whether a background of plain facts must go to Prolog for the sake of these declarations. */
bool task_mentions_higher_order(const Task *task);
/* Fills the task's forms, and takes their predicates out of its signatures. */
bool declare_higher_order(Task *task);

/* Its parts: Hopper's declarations, in the background, */
bool declare_hoppers_forms(Task *task);
/* and what a form takes from the clauses, for the parameter of that position. */
void form_take_calls(Terms *terms, HigherOrderForm *form, PredicateParameter *parameter,
                     const CalledArgument *called);

/* Trials of the modes would mostly loop. So without a direction, the last of the arguments in
 * `others` is the one output, unless it is the only one. */
void direct_by_default(Signature *signature, Mode others);

/* Adds a body predicate for each way to pass predicates of the background. */
bool add_given_arguments(Task *task);

#endif
