/* Why a search ended without a program that fits. */
#ifndef LAKATOS_EXPLAIN_DIAGNOSIS_H
#define LAKATOS_EXPLAIN_DIAGNOSIS_H

#include "search/search.h"

/* Call with each better program. Until one fits, or under noise has a rule, the end of the time
 * limit is kept for diagnose(), which must follow the search. */
void reserve_for_diagnosis(const Search *search);
/* Notes the causes and their fixes, and adds them to the run's result as "diagnosis". It does
 * nothing after a success. `path` is the task's. */
void diagnose(const Search *search, const char *path);

#endif
