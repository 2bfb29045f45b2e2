/* Comparison, addition and multiplication, with Prolog's results. What overflows, or would
 * need big integers, is an unfinished call. */
#include "eval/threshold.h"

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
  return (Answers){.unfinished = undecided, .threw = !undecided};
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

static Answers compare(const Call *call) {
  return threshold_call(call->database, call->literal, call->args);
}

static inline bool calculate(const Call *call, Number *result) {
  const Terms *terms = call->database->terms;
  bool adds = call->predicate->signature.numerical == NUMERICAL_ADD;
  const TermNode *a = term_node(terms, call->args[0]),
                 *b = term_node(terms, adds ? call->args[1] : call->predicate->constants[1]);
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
static Answers answer(const Call *call) {
  const Terms *terms = call->database->terms;
  size_t last = call->predicate->signature.arity - 1;
  for (size_t i = 0; i < last; i++)
    if (!is_number(term_node(terms, call->args[i])))
      return refuse(term_node(terms, call->args[i]));
  const TermNode *given = term_node(terms, call->args[last]);
  if (given->kind == TERM_VARIABLE)
    return memo_answer(call);
  Number result;
  if (!calculate(call, &result))
    return (Answers){.unfinished = true};
  return (Answers){.rows = call->args,
                   .count = result.kind == given->kind && result.integer == given->integer};
}

static CallEnd compute(const Call *call, FactTable *rows, long *work) {
  enum { INTERNING_WORK = 100 };
  Terms *terms = call->database->terms;
  Number result;
  if (!calculate(call, &result))
    return CALL_EXCEEDED;
  Term row[] = {call->args[0], call->args[1], NO_TERM};
  row[rows->arity - 1] = result.kind == TERM_FLOAT ? term_float(terms, result.real)
                                                   : term_integer(terms, result.integer);
  fact_table_add(rows, row);
  *work += INTERNING_WORK;
  return CALL_FINISHED;
}

static Term operation(Terms *terms, const char *name, Term left, Term right) {
  return term_compound(terms, term_atom(terms, name), (Term[]){left, right}, 2);
}

static Term comparison_goal(const Call *call) {
  Terms *terms = call->database->terms;
  return operation(terms, call->predicate->signature.numerical == NUMERICAL_GEQ ? ">=" : "=<",
                   call->args[0], number_term(terms, literal_threshold(call->literal)));
}

static Term arithmetic_goal(const Call *call) {
  Terms *terms = call->database->terms;
  Term args[MAX_ARITY] = {0};
  insert_constants(call->predicate, call->args, args);
  bool adds = call->predicate->signature.numerical == NUMERICAL_ADD;
  return operation(terms, "is", args[2], operation(terms, adds ? "+" : "*", args[0], args[1]));
}

const Relation THRESHOLD = {compare, .goal = comparison_goal};
const Relation ARITHMETIC = {answer, compute, arithmetic_goal};

Predicate *derive_numerical(Database *database, Predicate *base, Term multiplier) {
  Numerical kind = base->signature.numerical;
  if (kind == NUMERICAL_ADD)
    return derive_computed(database, &ARITHMETIC, base, 0, NULL, 2);
  return derive_computed(database, kind == NUMERICAL_MULT ? &ARITHMETIC : &THRESHOLD, base, BIT(1),
                         (Term[MAX_ARITY]){NO_TERM, multiplier}, 1);
}
