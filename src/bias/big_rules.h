/* What the constraints say of big rules (--join).
 *
 * The bias is grounded for max_vars variables, and so has no atoms for a rule with more. It is
 * grounded again with just the program's literals. Sizes and counts of variables are left open
 * there, since like max_body and max_vars they bound only the parts. */
#ifndef LAKATOS_BIAS_BIG_RULES_H
#define LAKATOS_BIAS_BIG_RULES_H

#include "bias/constraints.h"

#define CONSTANT_ARGUMENT UINT32_MAX

typedef struct {
  bool is_head; /* it starts a rule, and its arguments are the variables from 0 */
  Term name;
  uint32_t arity;
  uint32_t args[MAX_ARITY]; /* variables of the rule, or CONSTANT_ARGUMENT */
} ListedLiteral;
typedef VEC(ListedLiteral) ListedLiterals;

/* Whether the constraints allow a program of these literals. Any thread may ask. */
bool constraints_allow_literals(Constraints *constraints, const ListedLiterals *literals);

#endif
