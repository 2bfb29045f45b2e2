/* The common ways to recurse over a list with a helper for its elements: to map the helper over
 * it, to filter by it, and to ask it of all the elements or of some. Where the examples are
 * consistent with one, they give the values of every call in the target's rules. */
#ifndef LAKATOS_SEARCH_INVENTION_LIST_SCHEMES_H
#define LAKATOS_SEARCH_INVENTION_LIST_SCHEMES_H

#include "search/invention/traced_rules.h"

/* The third is for an element that a filter drops. */
enum { BASE_RULE, STEP_RULE, SKIP_RULE, SCHEME_RULES };

typedef struct {
  RuleTrace rules[SCHEME_RULES]; /* one that has no right rows is not there */
  /* The helper takes some of the target's arguments that are not lists, an element, and any output.
   */
  unsigned arity, inputs;
} ListScheme;
typedef VEC(ListScheme) ListSchemes;

/* For a task with one target. */
ListSchemes find_list_schemes(const Task *task);
void list_scheme_free(ListScheme *scheme);

#endif
