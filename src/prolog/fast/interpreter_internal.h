/* The interpreter's form of the background's clauses. */
#ifndef LAKATOS_PROLOG_FAST_INTERPRETER_INTERNAL_H
#define LAKATOS_PROLOG_FAST_INTERPRETER_INTERNAL_H

#include "logic/index.h"
#include "logic/unify.h"
#include "prolog/fast/interpreter.h"

typedef enum { TEST_FAILS, TEST_HOLDS, TEST_UNKNOWN } TestResult;
/* Goals without alternatives. NULL for a goal that only Prolog runs. */
typedef TestResult (*BuiltIn)(Unifier *unifier, const Term *args, uint32_t frame);
BuiltIn find_built_in(const Terms *terms, Term goal);

typedef enum {
  GOAL_AND,
  GOAL_OR,
  GOAL_IF,
  GOAL_CUT,
  GOAL_BUILT_IN,
  GOAL_CALL,
  GOAL_UNKNOWN
} NativeGoalKind;

typedef struct NativeGoal {
  NativeGoalKind kind;
  struct NativeGoal *parts[3];
  Term term, module;
  BuiltIn built_in;
  bool impure;                              /* its result may depend on how much is bound */
  _Atomic(struct NativePredicate *) callee; /* NULL until it is first called */
} NativeGoal;

typedef struct {
  const Term *head;
  uint32_t variables;
  NativeGoal *body;
} NativeClause;

struct NativePredicate {
  Interpreter *interpreter;
  Term module, name;
  uint32_t arity;
  bool known;
  IndexedFacts facts; /* if it has many, and no rules */
  NativeClause *clauses;
  size_t clause_count;
  atomic_int credit; /* rises with each call that finishes, and falls with each that does not */
};

struct Interpreter {
  Prolog *prolog;
  Terms *terms;
  Term own; /* stands for the background's module */
  pthread_mutex_t lock;
  VEC(NativePredicate *) predicates;
  Facts facts;
  Arena arena;
};

/* Fetches it from Prolog the first time. */
NativePredicate *interpreter_find_in(Interpreter *interpreter, Term module, Term name,
                                     size_t arity);

#endif
