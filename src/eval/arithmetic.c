/* Comparison, addition and multiplication, with Prolog's results. What overflows, or would
 * need big integers, is an unfinished call. */
#include "eval/derived.h"

#include <math.h>

typedef struct {
  TermKind kind;
  union {
    int64_t integer;
    double real;
  };
} Number;

static bool is_number(const TermNode *node) {
  return node->kind == TERM_INTEGER || node->kind == TERM_FLOAT;
}

static double as_float(const TermNode *node) {
  return node->kind == TERM_FLOAT ? node->real : (double)node->integer;
}

static Answers refuse(const TermNode *operand) {
  bool undecided = operand->kind == TERM_VARIABLE || operand->kind == TERM_NUMERAL;
  return (Answers){.unfinished = undecided, .ill_typed = !undecided};
}

Answers threshold_call(const Database *database, const Literal *literal, const Term *args) {
  const TermNode *node = term_node(database->terms, args[0]);
  if (!is_number(node))
    return refuse(node);
  /* A double would round the largest integers. */
  long double value = node->kind == TERM_FLOAT ? node->real : (long double)node->integer;
  double threshold = literal_threshold(literal);
  bool rises = database_predicate(database, literal)->signature.numerical == NUMERICAL_GEQ;
  return (Answers){.rows = args, .count = rises ? value >= threshold : value <= threshold};
}

static inline bool calculate(const Terms *terms, const Predicate *predicate, const Term *args,
                             Number *result) {
  bool adds = predicate->signature.numerical == NUMERICAL_ADD;
  const TermNode *a = term_node(terms, args[0]),
                 *b = term_node(terms, adds ? args[1] : predicate->constants[1]);
  if (a->kind == TERM_INTEGER && b->kind == TERM_INTEGER) {
    result->kind = TERM_INTEGER;
    return !(adds ? __builtin_add_overflow(a->integer, b->integer, &result->integer)
                  : __builtin_mul_overflow(a->integer, b->integer, &result->integer));
  }
  result->kind = TERM_FLOAT;
  result->real = adds ? as_float(a) + as_float(b) : as_float(a) * as_float(b);
  return isfinite(result->real);
}

/* A given result must unify, so 2 is not 2.0. Such tests are too many to remember. */
Answers arithmetic_call(Database *database, Predicate *predicate, const Term *args) {
  for (size_t i = 0; i + 1 < predicate->signature.arity; i++)
    if (!is_number(term_node(database->terms, args[i])))
      return refuse(term_node(database->terms, args[i]));
  const TermNode *given = term_node(database->terms, args[predicate->signature.arity - 1]);
  if (given->kind == TERM_VARIABLE)
    return memo_call(database, predicate, args);
  Number result;
  if (!calculate(database->terms, predicate, args, &result))
    return (Answers){.unfinished = true};
  return (Answers){.rows = args,
                   .count = result.kind == given->kind && result.integer == given->integer};
}

bool arithmetic_answer(Database *database, const Predicate *predicate, const Term *args,
                       FactTable *found) {
  Number result;
  if (!calculate(database->terms, predicate, args, &result))
    return false;
  Term row[] = {args[0], args[1], NO_TERM};
  row[found->arity - 1] = result.kind == TERM_FLOAT ? term_float(database->terms, result.real)
                                                    : term_integer(database->terms, result.integer);
  fact_table_add(found, row);
  return true;
}
