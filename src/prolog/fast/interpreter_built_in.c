/* Type tests, unification and arithmetic, where their result is beyond doubt. */
#include "prolog/fast/interpreter_internal.h"

#include <math.h>

typedef struct {
  bool is_float;
  int64_t integer;
  double real;
} Operand;

static const TermNode *node_of(Unifier *unifier, Instance *instance) {
  *instance = unifier_follow(unifier, *instance);
  return term_node(unifier->terms, instance->term);
}

static TermKind kind_of(Unifier *unifier, Term term, uint32_t frame) {
  return (TermKind)node_of(unifier, &(Instance){term, frame})->kind;
}

/* Past 2^53, an integer and a float do not compare as floats. */
static bool as_float(Operand *number) {
  if (number->is_float)
    return true;
  *number = (Operand){true, number->integer, (double)number->integer};
  return fabs(number->real) < 0x1p53;
}

static bool apply_to_floats(const char *name, Operand a, Operand b, Operand *result) {
  if (name[1] || !strchr("+-*/", *name) || !as_float(&a) || !as_float(&b))
    return false;
  double value = *name == '+'   ? a.real + b.real
                 : *name == '-' ? a.real - b.real
                 : *name == '*' ? a.real * b.real
                                : a.real / b.real;
  *result = (Operand){true, .real = value};
  return isnormal(value);
}

static bool apply_to_integers(const char *name, int64_t a, int64_t b, int64_t *result) {
  if (!name[1])
    return *name == '+'   ? !__builtin_add_overflow(a, b, result)
           : *name == '-' ? !__builtin_sub_overflow(a, b, result)
                          : *name == '*' && !__builtin_mul_overflow(a, b, result);
  bool least = !strcmp(name, "min"), modulo = !strcmp(name, "mod");
  if (least || !strcmp(name, "max")) {
    *result = (a < b) == least ? a : b;
    return true;
  }
  if (b <= 0 || (!modulo && strcmp(name, "//") != 0))
    return false;
  *result = modulo ? a % b + (a % b < 0 ? b : 0) : a / b;
  return true;
}

static bool evaluate(Unifier *unifier, Instance expression, Operand *result) {
  const TermNode *node = node_of(unifier, &expression);
  *result = node->kind == TERM_FLOAT ? (Operand){true, .real = node->real}
                                     : (Operand){false, .integer = node->integer};
  if (node->kind != TERM_COMPOUND)
    return node->kind == TERM_INTEGER || (node->kind == TERM_FLOAT && isfinite(node->real));
  const char *name = term_string(unifier->terms, node->name);
  Operand a, b;
  if (!*name || node->length > 2 ||
      !evaluate(unifier, (Instance){node->args[0], expression.frame}, &a))
    return false;
  if (node->length == 1) {
    bool negates = !strcmp(name, "-"), absolute = !strcmp(name, "abs");
    return !a.is_float && (negates || absolute) &&
           !__builtin_mul_overflow(a.integer, negates || a.integer < 0 ? -1 : 1, &result->integer);
  }
  if (!evaluate(unifier, (Instance){node->args[1], expression.frame}, &b))
    return false;
  return a.is_float || b.is_float ? apply_to_floats(name, a, b, result)
                                  : apply_to_integers(name, a.integer, b.integer, &result->integer);
}

static TestResult unify_with(Unifier *unifier, Term term, uint32_t frame, Term value) {
  return (TestResult)unify(unifier, (Instance){term, frame}, (Instance){value, 0});
}

static TestResult is(Unifier *unifier, const Term *args, uint32_t frame) {
  Operand value;
  if (!evaluate(unifier, (Instance){args[1], frame}, &value))
    return TEST_UNKNOWN;
  return unify_with(unifier, args[0], frame,
                    value.is_float ? term_float(unifier->terms, value.real)
                                   : term_integer(unifier->terms, value.integer));
}

enum { BELOW = 1, EQUAL = 2, ABOVE = 4 };

static TestResult compare(Unifier *unifier, const Term *args, uint32_t frame, unsigned wanted) {
  Operand a, b;
  if (!evaluate(unifier, (Instance){args[0], frame}, &a) ||
      !evaluate(unifier, (Instance){args[1], frame}, &b) ||
      ((a.is_float || b.is_float) && (!as_float(&a) || !as_float(&b))))
    return TEST_UNKNOWN;
  bool below = a.is_float ? a.real < b.real : a.integer < b.integer;
  bool above = a.is_float ? a.real > b.real : a.integer > b.integer;
  return wanted & (below ? BELOW : above ? ABOVE : EQUAL) ? TEST_HOLDS : TEST_FAILS;
}

static TestResult identical(Unifier *unifier, const Term *args, uint32_t frame) {
  Term both[2];
  unifier_resolve(unifier, (Instance[]){{args[0], frame}, {args[1], frame}}, 2, both);
  return both[0] == both[1] ? TEST_HOLDS : TEST_FAILS;
}

static TestResult successor(Unifier *unifier, const Term *args, uint32_t frame) {
  const TermNode *a = node_of(unifier, &(Instance){args[0], frame});
  const TermNode *b = node_of(unifier, &(Instance){args[1], frame});
  bool forwards = a->kind == TERM_INTEGER && a->integer >= 0 && a->integer < INT64_MAX;
  bool backwards = b->kind == TERM_INTEGER && b->integer >= 0;
  if (forwards && (backwards || b->kind == TERM_VARIABLE))
    return unify_with(unifier, args[1], frame, term_integer(unifier->terms, a->integer + 1));
  if (!backwards || a->kind != TERM_VARIABLE)
    return TEST_UNKNOWN;
  return b->integer
             ? unify_with(unifier, args[0], frame, term_integer(unifier->terms, b->integer - 1))
             : TEST_FAILS;
}

/* The length of a proper list, or -1. */
static int64_t list_length(Unifier *unifier, Instance list) {
  for (int64_t length = 0;; length++) {
    const TermNode *node = node_of(unifier, &list);
    if (node->kind != TERM_COMPOUND || node->name != unifier->terms->cons || node->length != 2)
      return node->kind == TERM_NIL ? length : -1;
    list.term = node->args[1];
  }
}

static TestResult length(Unifier *unifier, const Term *args, uint32_t frame) {
  int64_t count = list_length(unifier, (Instance){args[0], frame});
  const TermNode *given = node_of(unifier, &(Instance){args[1], frame});
  if (count < 0 ||
      (given->kind != TERM_VARIABLE && (given->kind != TERM_INTEGER || given->integer < 0)))
    return TEST_UNKNOWN;
  return unify_with(unifier, args[1], frame, term_integer(unifier->terms, count));
}

#define TEST(name, result)                                                                         \
  static TestResult name(__attribute__((unused)) Unifier *unifier,                                 \
                         __attribute__((unused)) const Term *args,                                 \
                         __attribute__((unused)) uint32_t frame) {                                 \
    return (TestResult)(result);                                                                   \
  }
#define KIND kind_of(unifier, args[0], frame)

TEST(succeed, TEST_HOLDS)
TEST(fail, TEST_FAILS)
TEST(equal, unify(unifier, (Instance){args[0], frame}, (Instance){args[1], frame}))
TEST(is_variable, KIND == TERM_VARIABLE)
TEST(is_bound, KIND != TERM_VARIABLE)
TEST(is_atom, KIND == TERM_NIL ? TEST_UNKNOWN : KIND == TERM_ATOM)
TEST(is_atomic, KIND < TERM_VARIABLE)
TEST(is_number, KIND >= TERM_NUMERAL && KIND <= TERM_FLOAT)
TEST(is_integer, KIND == TERM_NUMERAL ? TEST_UNKNOWN : KIND == TERM_INTEGER)
TEST(is_list, list_length(unifier, (Instance){args[0], frame}) >= 0)
TEST(below, compare(unifier, args, frame, BELOW))
TEST(above, compare(unifier, args, frame, ABOVE))
TEST(at_most, compare(unifier, args, frame, BELOW | EQUAL))
TEST(at_least, compare(unifier, args, frame, ABOVE | EQUAL))
TEST(same_number, compare(unifier, args, frame, EQUAL))
TEST(other_number, compare(unifier, args, frame, BELOW | ABOVE))

BuiltIn find_built_in(const Terms *terms, Term goal) {
  static const struct {
    const char *name;
    uint32_t arity;
    BuiltIn run;
  } KNOWN[] = {{"true", 0, succeed},
               {"fail", 0, fail},
               {"false", 0, fail},
               {"=", 2, equal},
               {"==", 2, identical},
               {"var", 1, is_variable},
               {"nonvar", 1, is_bound},
               {"atom", 1, is_atom},
               {"atomic", 1, is_atomic},
               {"number", 1, is_number},
               {"integer", 1, is_integer},
               {"is_list", 1, is_list},
               {"is", 2, is},
               {"<", 2, below},
               {">", 2, above},
               {"=<", 2, at_most},
               {">=", 2, at_least},
               {"=:=", 2, same_number},
               {"=\\=", 2, other_number},
               {"succ", 2, successor},
               {"length", 2, length}};
  for (size_t i = 0; i < COUNT_OF(KNOWN); i++)
    if (term_is(terms, goal, KNOWN[i].name, KNOWN[i].arity))
      return KNOWN[i].run;
  return NULL;
}
