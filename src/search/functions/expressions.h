/* Expressions over a target's inputs, and their values at the points.
 *
 * An expression is an input, or one result of an application of an operation to earlier
 * expressions. A rule has a literal for each application, however often its result is used, so the
 * size of several expressions is that of the union of their applications. */
#ifndef LAKATOS_SEARCH_FUNCTIONS_EXPRESSIONS_H
#define LAKATOS_SEARCH_FUNCTIONS_EXPRESSIONS_H

#include "search/functions/brief_calls.h"
#include "search/functions/operations.h"

enum { MOST_APPLICATIONS = 11 };

/* A value is NO_TERM where a call fails. These two have the bit of an open term. */
#define NOT_COMPUTED ((Term)-1)
#define NOT_A_FUNCTION ((Term)-2) /* the call has several answers, throws, or is too costly */

typedef struct {
  Word digest; /* a bit for each member, to rule out a union quickly */
  uint8_t count, weight, results;
  uint32_t members[MOST_APPLICATIONS]; /* in increasing order, which is one that runs */
} ApplicationSet;

typedef struct {
  Operation *operation;
  uint32_t operands[MOST_OPERANDS];
  uint32_t first_result; /* the others follow it */
} Application;

typedef struct {
  ApplicationSet needs; /* empty for an input; otherwise its own application is the last */
  Term type;
  bool is_operand; /* it is the first with its values, so larger expressions are built on it */
} Expression;

typedef struct {
  BriefCalls *calls;
  const FunctionPoints *points;
  unsigned most_applications, most_results; /* in one rule */
  size_t inputs;                            /* the first expressions */
  VEC(Application) applications;
  VEC(Expression) all;
  Numbers values;    /* a row for each expression */
  Numbers operands;  /* in order of weight */
  VEC(Word) digests; /* of those */
  struct kh_value_rows_s *seen;
} ExpressionStore;

void expressions_start(ExpressionStore *expressions);
void expressions_free(ExpressionStore *expressions);
size_t expressions_bytes(const ExpressionStore *expressions);

/* False if the union has too many members to be held. */
bool application_sets_unite(const ExpressionStore *expressions, const ApplicationSet *a,
                            const ApplicationSet *b, ApplicationSet *both);
/* Adds an application and its results, with no value computed. `needs` is the union over its
 * operands, and gains the new one. Returns the first result. */
uint32_t expressions_apply(ExpressionStore *expressions, Operation *operation,
                           const uint32_t *operands, ApplicationSet *needs);
/* Takes the last application back. */
void expressions_retract(ExpressionStore *expressions);
/* Makes it an operand, unless `compared` and one has the same values. Returns whether it did. */
bool expressions_keep(ExpressionStore *expressions, uint32_t expression, bool compared);

Term expression_compute(ExpressionStore *expressions, uint32_t expression, size_t point);

static inline Term expression_value(ExpressionStore *expressions, uint32_t expression,
                                    size_t point) {
  Term value = expressions->values.items[expression * expressions->points->points.count + point];
  return value == NOT_COMPUTED ? expression_compute(expressions, expression, point) : value;
}

static inline bool is_value(Term value) { return value && !term_is_open(value); }

/* Fills the arguments of a call at a point, with variables for the results and for the operand
 * `left_out`, if that is not -1. Returns a value that is none, if an operand has one. */
Term fill_arguments(ExpressionStore *expressions, const Operation *operation,
                    const uint32_t *operands, int left_out, size_t point, Term *args);

#endif
