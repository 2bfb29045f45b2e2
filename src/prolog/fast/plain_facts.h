/* The fast path for files of plain ground facts, which most tasks are.
 *
 * It reads a strict subset of Prolog some thirty times faster than consult, and without starting
 * SWI-Prolog. It never reports an error: whatever it declines, SWI-Prolog reads or explains. */
#ifndef LAKATOS_PROLOG_FAST_PLAIN_FACTS_H
#define LAKATOS_PROLOG_FAST_PLAIN_FACTS_H

#include "logic/facts.h"
#include "runtime/run.h"

/* Fills the empty `facts`, or returns false and leaves it empty. */
bool read_plain_facts(Run *run, Terms *terms, const Text *text, Facts *facts);

typedef struct {
  bool unicode; /* the text is known to be UTF-8 outside its comments */
  bool strings; /* double quotes have their default meaning */
} PlainSyntax;

/* Whole clauses of a text that are all plain facts, with the layout around them. */
typedef struct {
  const char *start, *end;
  Facts facts;
} Stretch;
/* It may move the facts away, leaving all zeroes. */
typedef void (*TakeStretch)(void *data, Stretch *stretch);
/* Passes on, in order, the stretches between the other clauses of any Prolog text. */
void find_plain_facts(Run *run, Terms *terms, const Text *text, PlainSyntax syntax,
                      TakeStretch take, void *data);

typedef enum { NAME_FREE, NAME_IN_LIBRARY, NAME_RESERVED } NameStatus;
/* What SWI-Prolog would say of a predicate, from a list made at build time. A reserved one cannot
 * simply be redefined. */
NameStatus prolog_name_status(const char *name, size_t arity);

#endif
