/* When to compare a search's calls (mode_conflicts.h), and with how much work. */
#ifndef LAKATOS_EVAL_MODE_REVISION_H
#define LAKATOS_EVAL_MODE_REVISION_H

#include "eval/database.h"

/* Checks the calls that a search has made, with work in proportion to theirs. If it finds that a
 * mode is not as the search assumed, it corrects that, forgets the derived predicates, and returns
 * true: the search must start again. */
bool database_revise_modes(Database *database);
/* A part of the same check, made now and then after a search's turns, so that a long one need not
 * be run twice. If this is true, the search must end and call database_revise_modes(). */
bool database_check_modes_early(Database *database);

#endif
