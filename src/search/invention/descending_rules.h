/* Recursive rules whose call is on a smaller input: a list's tail, a subtree or a lower number.
 * They are few, since that call and the literal before it are chosen by the values. */
#ifndef LAKATOS_SEARCH_INVENTION_DESCENDING_RULES_H
#define LAKATOS_SEARCH_INVENTION_DESCENDING_RULES_H

#include "search/invention/traced_rules.h"
#include "search/recursive/recursive.h"

/* Appends the helper's rules with so many further literals, up to a limit on the work, and returns
 * the steps taken. The trace has a call of the helper, whose last input is the one that shrinks. */
long list_descending_rules(const Space *space, const RuleTrace *trace, size_t helper,
                           unsigned literals, Drafts *rules);

#endif
