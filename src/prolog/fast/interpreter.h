/* Running simple background rules natively, on interned terms.
 *
 * A call of SWI-Prolog copies its arguments in and its answers out, one thread at a time. Most
 * background rules only take terms apart, compare and count, which is ten times faster here. At
 * anything else, an error included, the attempt is dropped and Prolog answers. */
#ifndef LAKATOS_PROLOG_FAST_INTERPRETER_H
#define LAKATOS_PROLOG_FAST_INTERPRETER_H

#include "prolog/prolog.h"

/* Any thread may use these. */
typedef struct Interpreter Interpreter;
typedef struct NativePredicate NativePredicate;

/* Loads the module lakatos_interpreter, for other extensions to use. */
bool prolog_load_interpreter(Prolog *prolog);

Interpreter *interpreter_new(Prolog *prolog, Terms *terms);
void interpreter_free(Interpreter *interpreter);
/* A predicate of the background. Its clauses are fetched from Prolog the first time. */
NativePredicate *interpreter_find(Interpreter *interpreter, Term name, size_t arity);

/* As prolog_call(), but the call only finishes where Prolog would, with the same answers.
 * Otherwise it adds none. */
CallReport interpreter_call(NativePredicate *callee, const Term *args, FactTable *answers);
/* Whether its clauses, or those that they call, raise a number to a power that varies. */
bool interpreter_sees_power(NativePredicate *predicate);
/* Whether one of its own clauses shifts a number by this argument. */
bool interpreter_sees_shift_by(const NativePredicate *predicate, size_t position);
/* A predicate whose calls seldom finish is left to Prolog. While its credit is held, calls do not
 * count towards that, so what they cost does not depend on their order or on who makes them. */
void interpreter_hold_credit(Interpreter *interpreter, bool holds);
/* A call on distinct variables, if it has at most one answer and only unifies to get it. */
bool interpreter_unfold(NativePredicate *callee, const Term *variables, FactTable *answers);
/* Whether a chain of the background's rules leads from one predicate to a call of any in a list.
 * Each is given as Name/Arity. What a `higher_order` one is passed does not count. */
bool interpreter_reaches(Interpreter *interpreter, Term caller, Term callees, bool higher_order);
/* Defines a predicate called `copy`, which holds for the calls that would reach a further clause of
 * Name/Arity: those that meet no cut and no error. */
bool interpreter_define_fallthrough(Interpreter *interpreter, Term predicate, Term copy);

#endif
