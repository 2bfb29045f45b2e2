/* Comparing calls (mode_conflicts.h) on the values that cuts may hide from them. Reading the rules
 * without their cuts suggests those values. Each function returns whether it revised a mode. */
#ifndef LAKATOS_EVAL_HIDDEN_VALUES_H
#define LAKATOS_EVAL_HIDDEN_VALUES_H

#include "eval/database.h"

/* A cut may matter to one call in thousands, which a sample would miss. This compares every call
 * that the work allows, of every predicate, so that one new search serves for all. */
bool check_hidden_values(Database *database, long work);
/* A quick look for cuts that matter to most calls: a few calls are tried on the others' answers. */
bool sample_hidden_values(Database *database);

#endif
