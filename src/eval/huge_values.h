/* Arithmetic can make a number that another predicate takes for a length. Each such call would take
 * a second, so at first the calls that meet huge values are cut short and count as unfinished. A
 * search that has postponed one proves nothing, and runs again with the usual limits. */
#ifndef LAKATOS_EVAL_HUGE_VALUES_H
#define LAKATOS_EVAL_HUGE_VALUES_H

#include "eval/database.h"

void database_postpone_huge_values(Database *database);
/* Whether a call is cut short for a number that the search has computed. It has a small stack. */
bool meets_huge_number(const Database *database, const Term *args, size_t arity);
/* The limits that a call has for now. */
CallLimits modest_limits(const Call *call, CallLimits usual);
/* Whether a call with modest limits might have ended otherwise with the usual ones. */
bool postpone_if_cut_short(const Call *call, CallLimits usual, CallLimits modest,
                           CallReport report);
/* What a call with the usual limits may take beyond its inferences, if the predicate has been seen
 * to take a number for a length. */
long stack_filling_work(const Call *call);
/* Restores the usual limits if a call was postponed, and returns whether one was. */
bool database_admit_huge_values(Database *database);

#endif
