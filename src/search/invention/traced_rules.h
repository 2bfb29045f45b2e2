/* Finding a rule of the target whose calls are known, with their values on some examples. What is
 * left is to connect them by the background, which those values make a very small search. */
#ifndef LAKATOS_SEARCH_INVENTION_TRACED_RULES_H
#define LAKATOS_SEARCH_INVENTION_TRACED_RULES_H

#include "space/definition.h"

/* A row has a value in each column: the head's arguments, and then these. */
enum {
  ELEMENT,
  NEW_ELEMENT,
  REST,
  NEW_REST,
  MORE_COLUMNS,
  MOST_COLUMNS = MAX_ARITY + MORE_COLUMNS
};

typedef struct {
  Term values[MOST_COLUMNS];
} TraceRow;
typedef VEC(TraceRow) TraceRows;

typedef struct {
  uint8_t arity; /* 0 if the rule has no such call */
  uint8_t columns[MAX_ARITY];
  Word outputs; /* of those columns */
} TracedCall;

typedef struct {
  TraceRows right, wrong; /* the background's literals hold on these, and not on those */
  TracedCall helper, recursion;
  bool negates_helper;
} RuleTrace;

/* Finds a shortest rule, where `helper` is the predicate to call, negated or not. Adds the steps
 * taken, and gives up past a limit on them. */
bool find_traced_rule(const Space *space, const RuleTrace *trace, size_t helper, Draft *draft,
                      long *steps);

#endif
