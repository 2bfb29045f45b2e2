/* What the constraints say of rules that the bias was not grounded for: big rules (--join), which
 * have more than max_vars variables, and several rules without calls. It is grounded again with
 * just their literals. */
#ifndef LAKATOS_BIAS_LISTED_RULES_H
#define LAKATOS_BIAS_LISTED_RULES_H

#include "bias/constraints.h"

#define CONSTANT_ARGUMENT UINT32_MAX

typedef struct {
  bool is_head; /* it starts a rule, and its arguments are the variables from 0 */
  Term name;
  uint32_t arity;
  uint32_t args[MAX_ARITY]; /* variables of the rule, or CONSTANT_ARGUMENT */
} ListedLiteral;
typedef VEC(ListedLiteral) ListedLiterals;

/* Whether the constraints allow big rules of these literals. Sizes and counts of variables are left
 * open, since like max_body and max_vars they bound only the parts. Any thread may ask. */
bool constraints_allow_literals(Constraints *constraints, const ListedLiterals *literals);
/* Whether they allow exactly these rules together, under some numbering. */
bool bias_allows_rules(const Task *task, const ListedLiterals *literals);

#endif
