/* SWI-Prolog 9.0.4 misruns a last call that gets the same unbound argument of its clause twice, if
 * the clause's caller passed `_` for it: the two become different variables. So with
 * `p(A) :- t(A,A).` and `t(1,0).`, the goal `p(_)` succeeds in the body of a rule. */
#ifndef LAKATOS_LOGIC_VOID_ARGUMENTS_H
#define LAKATOS_LOGIC_VOID_ARGUMENTS_H

#include "logic/program.h"

/* Where the program could meet that fault, declares `table` for each of its predicates that is
 * called with `_`. A tabled predicate gets ordinary variables. */
void table_calls_with_voids(const Terms *terms, Program *program);

#endif
