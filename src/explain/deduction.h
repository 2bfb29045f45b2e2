/* A task's background and a program, loaded into SWI-Prolog, and questions about what follows.
 *
 * An explanation is a tree of JSON objects, which docs/explaining.md describes. */
#ifndef LAKATOS_EXPLAIN_DEDUCTION_H
#define LAKATOS_EXPLAIN_DEDUCTION_H

#include "verify/judge.h"

/* `path` is a task, which needs no examples or bias, or a Prolog file; `program` may be NULL.
 * False means that the run failed or was stopped. */
bool deduction_open(Judge *judge, Run *run, const char *path, const char *program);

/* Reads the one term of a command's argument; `what` names the argument in errors. */
bool read_argument(Run *run, Terms *terms, const char *what, const char *text, Clause *clause);
/* The same for an atom. NO_TERM after failing the run. */
Term read_atom(const Judge *judge, const char *text);

/* These return NULL after failing the run. */
json_t *explain_atom(const Judge *judge, Term atom);
/* Reads the options --abducible, --max-facts and --max-sets. */
json_t *abduce_atom(const Judge *judge, Term atom);

#endif
