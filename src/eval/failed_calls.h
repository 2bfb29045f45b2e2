/* Calls of the background that threw an error or met a limit.
 *
 * No printed rule makes such a call, so each may hide a better program. The first of each kind for
 * each predicate is a warning, a finding of `check` and the diagnosis, and a proviso of a proof. */
#ifndef LAKATOS_EVAL_FAILED_CALLS_H
#define LAKATOS_EVAL_FAILED_CALLS_H

#include "eval/database.h"

/* Any thread may call it. It does nothing with a call that finished. */
void note_failed_call(Database *database, Predicate *predicate, const Term *args, CallLimits limits,
                      CallReport report);
/* Makes calls that a search is likely to, on the task's own values, to see which of them fail. */
void database_try_calls(Database *database);
/* Adds what a proof leaves out on that account, if anything. */
void write_failed_calls(const Database *database, Text *text);
/* For a search that starts again: its proof names the earlier ones too, and no warning repeats. */
void inherit_failed_calls(Database *database, Database *earlier);

/* A compound term or a list, the empty one too. */
static inline bool is_structure(const Terms *terms, Term term) {
  return term_arity(terms, term) || term == terms->nil;
}

#endif
