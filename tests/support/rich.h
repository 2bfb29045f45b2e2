/* Small random tasks with constants, numbers, negation and metarules, and their spaces by plain
 * enumeration, straight from docs/language.md. */
#ifndef LAKATOS_TESTS_RICH_H
#define LAKATOS_TESTS_RICH_H

#include "logic/program.h"
#include "support/naive.h"

enum { RICH_VARS = 3, RICH_BODY = 3, RICH_SHAPES = 3, CONSTANT = 100 };

typedef enum { CALL, NEGATION, AT_LEAST, AT_MOST, SUM, DOUBLE, RICH_KINDS } RichKind;

/* An argument is a variable, or CONSTANT plus a value. A threshold's number is its second. */
typedef struct {
  RichKind kind;
  unsigned predicate, arity, args[TOY_ARITY];
} RichLiteral;

typedef struct {
  unsigned length;
  RichLiteral head, body[RICH_BODY];
} RichRule;

typedef struct {
  Toy toy;        /* its values are written as numbers */
  unsigned range; /* of the values that arithmetic can reach */
  unsigned kinds; /* a set of RichKind */
  unsigned max_magic, max_numeric, shape_count;
  bool bounded; /* thresholds lie from 1 to 2 */
  RichRule shapes[RICH_SHAPES];
} Rich;

Rich rich_task(Random *random);
ToyFiles rich_files(const Rich *rich);
NaiveOptimum rich_optimum(const Rich *rich);
/* The rows of the target that a printed program proves. */
Word rich_run(const Rich *rich, const Terms *terms, const Program *program);

#endif
