/* Comparison, addition and multiplication, with Prolog's results. */
#include "eval/threshold.h"

#include "logic/number.h"

typedef struct {
  TermKind kind;
  union {
    int64_t integer;
    double real;
  };
} Number;

static bool is_plain(const TermNode *node) {
  return node->kind == TERM_INTEGER || node->kind == TERM_FLOAT;
}

static double as_float(const TermNode *node) {
  return node->kind == TERM_FLOAT ? node->real : (double)node->integer;
}

static Answers refuse(const TermNode *operand) {
  bool undecided = operand->kind == TERM_VARIABLE;
  return (Answers){.unfinished = undecided, .threw = !undecided};
}

Answers threshold_call(const Database *database, const Literal *literal, const Term *args) {
  if (!term_is_number(database->terms, args[0]))
    return refuse(term_node(database->terms, args[0]));
  return (Answers){.rows = args, .count = threshold_admits(database, literal, args[0])};
}

static Answers compare(const Call *call) {
  return threshold_call(call->database, call->literal, call->args);
}

static Term second_operand(const Call *call) {
  return call->predicate->signature.numerical == NUMERICAL_ADD ? call->args[1]
                                                               : call->predicate->constants[1];
}

/* NO_TERM if it throws. */
static Term result_of(const Call *call) {
  return number_combine(call->database->terms, call->args[0], second_operand(call),
                        call->predicate->signature.numerical == NUMERICAL_ADD);
}

/* The same without making a term. False unless all three numbers fit in a machine word. */
static inline bool calculate(const Call *call, Number *result) {
  const Terms *terms = call->database->terms;
  bool adds = call->predicate->signature.numerical == NUMERICAL_ADD;
  const TermNode *a = term_node(terms, call->args[0]), *b = term_node(terms, second_operand(call));
  if (a->kind == TERM_INTEGER && b->kind == TERM_INTEGER) {
    result->kind = TERM_INTEGER;
    return !(adds ? __builtin_add_overflow(a->integer, b->integer, &result->integer)
                  : __builtin_mul_overflow(a->integer, b->integer, &result->integer));
  }
  result->kind = TERM_FLOAT;
  result->real = adds ? as_float(a) + as_float(b) : as_float(a) * as_float(b);
  return is_plain(a) && is_plain(b) && isfinite(result->real);
}

/* A given result must unify, so 2 is not 2.0. Such tests are too many to remember. */
static Answers answer(const Call *call) {
  const Terms *terms = call->database->terms;
  size_t last = call->predicate->signature.arity - 1;
  for (size_t i = 0; i < last; i++)
    if (!term_is_number(terms, call->args[i]))
      return refuse(term_node(terms, call->args[i]));
  const TermNode *given = term_node(terms, call->args[last]);
  if (given->kind == TERM_VARIABLE)
    return memo_answer(call);
  Number result;
  if (!calculate(call, &result)) {
    Term exact = result_of(call);
    return (Answers){.rows = call->args, .count = exact == call->args[last], .threw = !exact};
  }
  return (Answers){.rows = call->args,
                   .count = result.kind == given->kind && result.integer == given->integer};
}

static CallEnd compute(const Call *call, FactTable *rows, long *work) {
  enum { INTERNING_WORK = 100 };
  Term row[] = {call->args[0], second_operand(call), NO_TERM};
  Number result;
  Terms *terms = call->database->terms;
  row[rows->arity - 1] = !calculate(call, &result)   ? result_of(call)
                         : result.kind == TERM_FLOAT ? term_float(terms, result.real)
                                                     : term_integer(terms, result.integer);
  if (!row[rows->arity - 1])
    return CALL_THREW;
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
                   call->args[0], threshold_number(terms, call->literal));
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
