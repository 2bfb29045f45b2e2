/* Finding the modes in which a background predicate is not a relation.
 *
 * A call with an unbound argument should give a value for it exactly if the call with that value
 * holds. A cut, a test of var/1 or an error can break that. No analysis of the clauses can tell in
 * general, so calls are compared: a few before the search (mode_trials.c), and the search's own
 * after it (mode_revision.h). */
#ifndef LAKATOS_EVAL_MODE_CONFLICTS_H
#define LAKATOS_EVAL_MODE_CONFLICTS_H

#include "eval/sample_values.h"

/* A call of a declared predicate, or of one with constants, and what it gave. */
typedef struct {
  Predicate *predicate;
  const Term *args;
  Answers answers;
} AnsweredCall;

/* The positions that hold a variable which occurs nowhere else in the call. */
Mode lone_variables(const Terms *terms, const Term *args, size_t arity);
/* What is known of the declared predicate in the mode of a call. */
ModeProfile *call_profile(const Database *database, AnsweredCall call);

/* Whether binding the variable at a position to this value changes what holds. */
bool value_conflicts(Database *database, AnsweredCall call, size_t position, Term value,
                     long *work);
/* The same for any of its variables and any of these values. Stops when `work` has run out. */
bool call_conflicts(Database *database, AnsweredCall call, const TypedValues *values, long *work);
/* The mode is no longer usable, and nor is any that binds less. */
void mode_mark_conflict(Predicate *predicate, Mode mode);

/* Compares a call with others. If they conflict, it marks the mode at fault and returns true. */
typedef bool (*Comparison)(Database *database, AnsweredCall call, const TypedValues *values,
                           long *work);
/* With the remembered calls that have one argument less bound. */
bool compare_with_memo(Database *database, AnsweredCall call, const TypedValues *values,
                       long *work);
/* With the calls that bind a variable to a value of its own arguments, or to one of `values`. */
bool compare_on_own_values(Database *database, AnsweredCall call, const TypedValues *values,
                           long *work);
bool compare_on_values(Database *database, AnsweredCall call, const TypedValues *values,
                       long *work);
/* For a comparison that has found a conflict in this call's mode. Returns true. */
bool mark_conflicting_call(const Database *database, AnsweredCall call);
/* Compares a predicate's remembered calls. Returns whether it revised a mode. */
bool check_calls_of(Database *database, Predicate *predicate, Comparison compare,
                    const TypedValues *values, long *work);

#endif
