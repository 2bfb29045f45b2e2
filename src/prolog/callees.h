/* What a background's rules call, found by reading them. Predicates are given as Name/Arity, and
 * the arguments here are Prolog lists of those. */
#ifndef LAKATOS_PROLOG_CALLEES_H
#define LAKATOS_PROLOG_CALLEES_H

#include "prolog/prolog.h"

/* Loads the module lakatos_callees, for other extensions to use. */
bool prolog_load_callees(Prolog *prolog);

/* A list of missing(Callee, Caller, Path, Line): what the rules behind the `declared` predicates
 * call, and nothing defines. NO_TERM if the rules cannot be read. */
Term prolog_undefined_callees(Prolog *prolog, Term declared, Term targets);

/* False only if the rules behind a predicate call nothing but facts and built-in relations: no cut,
 * no condition and no test of what is bound. */
bool prolog_may_hide_answers(Prolog *prolog, Term indicator);

typedef enum { NOTHING_TO_TABLE, NO_LOOP_SEEN, LOOP_TABLED } LoopCheck;
/* Runs a goal, and tables a recursive helper that it sees go round a cycle, if that changes the
 * answers of no predicate that is `declared`. */
LoopCheck prolog_table_loop(Prolog *prolog, Term goal, long inferences, Term declared,
                            Term targets);
/* The helpers that are tabled in this way, and that a list of goals may reach. */
Term prolog_helpers_needed(Prolog *prolog, Term goals);

#endif
