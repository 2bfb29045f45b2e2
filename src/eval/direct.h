/* Running simple background rules directly on interned terms.
 *
 * A call of SWI-Prolog copies its arguments in and its answers out, one thread at a time. Most
 * background rules only take terms apart, compare and count, which is ten times faster here. At
 * anything else, an error included, the attempt is dropped and Prolog answers. */
#ifndef LAKATOS_EVAL_DIRECT_H
#define LAKATOS_EVAL_DIRECT_H

#include "eval/database.h"
#include "logic/unify.h"

typedef struct Direct Direct;

Direct *direct_new(Database *database);
void direct_free(Direct *direct);
/* As prolog_call(). False, with no answer added, unless Prolog would finish with these answers. */
bool direct_call(Direct *direct, Predicate *predicate, const Term *args, FactTable *answers);

/* The call with nothing bound, if it has at most one answer and only unifies to get it. */
bool direct_unfold(Direct *direct, Predicate *predicate, FactTable *answers);

/* Whether the predicate's rules call a target, or call rules that do. */
bool direct_reaches_target(Direct *direct, const Signature *signature);

/* For the files that make this up. */

typedef enum { TEST_FAILS, TEST_HOLDS, TEST_UNKNOWN } TestResult;
/* Goals without alternatives. NULL for a goal that only Prolog runs. */
typedef TestResult (*BuiltIn)(Unifier *unifier, const Term *args, uint32_t frame);
BuiltIn direct_built_in(const Terms *terms, Term goal);

typedef enum {
  GOAL_AND,
  GOAL_OR,
  GOAL_IF,
  GOAL_CUT,
  GOAL_BUILT_IN,
  GOAL_CALL,
  GOAL_UNKNOWN
} GoalKind;

typedef struct Goal {
  GoalKind kind;
  struct Goal *parts[3];
  Term term, module;
  BuiltIn built_in;
  bool impure;                              /* its result may depend on how much is bound */
  _Atomic(struct DirectPredicate *) callee; /* NULL until it is first called */
} Goal;

typedef struct {
  const Term *head;
  uint32_t variables;
  Goal *body;
} DirectClause;

typedef struct DirectPredicate {
  Term module, name;
  uint32_t arity;
  bool known;
  Predicate table; /* if it has facts */
  DirectClause *clauses;
  size_t clause_count;
  atomic_int credit; /* rises with each call that finishes, and falls with each that does not */
} DirectPredicate;

struct Direct {
  Database *database;
  Term own; /* stands for the background's module */
  pthread_mutex_t lock;
  VEC(DirectPredicate *) predicates;
  Facts facts;
  Arena arena;
};

/* Fetches it from Prolog the first time. */
DirectPredicate *direct_predicate(Direct *direct, Term module, Term name, size_t arity);

#endif
