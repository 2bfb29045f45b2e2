/* Terms as Prolog text that reads back the same. */
#ifndef LAKATOS_LOGIC_WRITE_H
#define LAKATOS_LOGIC_WRITE_H

#include "base/text.h"
#include "logic/term.h"

/* Quoted where it must be. The result is one line, so it is also safe in a % comment. */
void write_atom(Text *text, const char *name);
/* If so, it needs brackets beside an operator. */
bool atom_may_be_operator(const char *name);
/* A, B, ... Z, A1, ... */
void write_variable(Text *text, size_t number);
void write_term(Text *text, const Terms *terms, Term term);
/* `names` is a list of Name = Variable, as the reader gives it; other variables are _. */
void write_named_term(Text *text, const Terms *terms, Term term, Term names);
/* A clause and its full stop, with comparisons and arithmetic infix, and _ for singletons. `space`
 * goes before each goal. */
void write_clause(Text *text, const Terms *terms, Term head, const Term *goals, size_t count,
                  const char *space);
/* Each part into its own text. Parts in reading order get the names that write_clause() gives. */
void write_clause_parts(Text *texts, const Terms *terms, Term head, Term body, const Term *parts,
                        size_t count);
/* name/arity */
void write_indicator(Text *text, const Terms *terms, Term name, size_t arity);
/* Puts the directive that declares UTF-8 first in a program, if it is not all ASCII. */
void declare_encoding(Text *program);

#endif
