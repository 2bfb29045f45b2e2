/* The body predicates, each in the modes in which it can compute a value or test some. */
#ifndef LAKATOS_SEARCH_FUNCTIONS_OPERATIONS_H
#define LAKATOS_SEARCH_FUNCTIONS_OPERATIONS_H

#include "search/functions/function_points.h"
#include "space/space.h"

enum { MOST_OPERANDS = 4, MOST_RESULTS = 3 };

typedef struct {
  Predicate *predicate;
  uint8_t operands, results; /* how many; a test has no result */
  uint8_t operand_at[MOST_OPERANDS], result_at[MOST_RESULTS];
  /* Expressions are tried in order of weight. A call weighs 1, and this much more if it is slow, or
   * is one of many constants and an unlikely one. */
  uint8_t surcharge;
  bool tried_backwards;
  int8_t solvable; /* the operand that it can find from its result and the others, or -1 */
} Operation;
typedef VEC(Operation) Operations;

Operations operations_of(const Space *space, const FunctionPoints *points);

static inline Term operand_type(const Operation *operation, size_t operand) {
  return operation->predicate->signature.types[operation->operand_at[operand]];
}

static inline Term result_type(const Operation *operation, size_t result) {
  return operation->predicate->signature.types[operation->result_at[result]];
}

#endif
