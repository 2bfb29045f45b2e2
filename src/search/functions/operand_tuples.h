/* Lists the ways to choose an operation's operands that have a given weight between them.
 *
 * Each tuple is listed under its latest operand, its pivot. The others must add little to what the
 * pivot needs, so they are found once for all the operations. */
#ifndef LAKATOS_SEARCH_FUNCTIONS_OPERAND_TUPLES_H
#define LAKATOS_SEARCH_FUNCTIONS_OPERAND_TUPLES_H

#include "search/functions/expressions.h"

typedef struct {
  uint32_t expression;
  Term type;
  ApplicationSet with_pivot;
} PivotPartner;

typedef struct OperandTuples {
  ExpressionStore *expressions;
  unsigned weight; /* of a tuple, with its operation's surcharge */
  /* May add expressions and operands. */
  void (*visit)(struct OperandTuples *tuples, const ApplicationSet *needs);
  void *data;

  uint32_t pivot;
  VEC(PivotPartner) partners;
  /* For the visitor. */
  Operation *operation;
  int left_out; /* an operand that is not chosen, or -1 */
  uint32_t operands[MOST_OPERANDS];
} OperandTuples;

/* `place` is in ExpressionStore.operands. */
void tuples_choose_pivot(OperandTuples *tuples, size_t place);
/* Visits the pivot's tuples for which a rule has room. One without operands is the first pivot's.
 */
void tuples_visit(OperandTuples *tuples, Operation *operation, int left_out);

#endif
