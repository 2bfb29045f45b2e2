/* The interpreter's form of the background's clauses. */
#ifndef LAKATOS_PROLOG_FAST_INTERPRETER_INTERNAL_H
#define LAKATOS_PROLOG_FAST_INTERPRETER_INTERNAL_H

#include "logic/index.h"
#include "prolog/fast/delegation.h"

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
  bool known; /* if not, it may still have clauses that call its arguments, for a delegate */
  IndexedFacts facts; /* if it has many, and no rules */
  NativeClause *clauses;
  size_t clause_count;
  atomic_int credit; /* rises with each call that finishes, and falls with each that does not */
  _Atomic enum { POWER_UNREAD, POWER_UNSEEN, POWER_SEEN } power;
};

struct Interpreter {
  Prolog *prolog;
  Terms *terms;
  Term own; /* stands for the background's module */
  Term call;
  bool holds_credit;
  pthread_mutex_t lock;
  VEC(NativePredicate *) predicates;
  Facts facts;
  Arena arena;
};

/* Fetches it from Prolog the first time. */
NativePredicate *interpreter_find_in(Interpreter *interpreter, Term module, Term name,
                                     size_t arity);

static inline NativePredicate *native_callee(Interpreter *interpreter, NativeGoal *goal) {
  const Terms *terms = interpreter->terms;
  if (!goal->callee)
    goal->callee = interpreter_find_in(interpreter, goal->module, term_name(terms, goal->term),
                                       term_arity(terms, goal->term));
  return goal->callee;
}

/* The rest of a proof. A positive Unwind cuts back to the choice with that number. */
typedef struct Continuation {
  NativeGoal *goal; /* NULL: a test has succeeded, so cut back to `choice` */
  uint32_t frame;
  Unwind choice;
  const struct Continuation *next;
} Continuation;

typedef struct {
  Interpreter *interpreter;
  Unifier unifier;
  Instance question[MAX_ARITY];
  FactTable *answers;
  int goals_left, rows_left;
  Unwind choices;
  bool unfolding;
  /* With a delegate, which takes the answers: */
  Delegate *delegate;
  size_t arity;
  const struct CarrierCall *carrier;
  struct WaitingGoal *waiting; /* the latest goal whose answer left something delayed */
} Resolution;

Unwind resolve_with_row(Resolution *state, const Instance *args, size_t arity, const Term *row,
                        uint32_t frame, const Continuation *rest);
Unwind resolve_with_clauses(Resolution *state, const NativePredicate *callee, const Instance *args,
                            const Continuation *rest);
Unwind delegate_goal(Resolution *state, const Continuation *here);
Unwind delegate_answer(Resolution *state);
Unwind resolve_rest(Resolution *state, const Continuation *rest);
/* These are waiting_goals.c's. The goal has just been answered, and is to be asked again. */
Unwind resolve_with_waiting(Resolution *state, const Continuation *goal);
/* False if no waiting goal has a bearing on the next step. Otherwise it has run the rest. */
bool wake_waiting_goal(Resolution *state, const Continuation *rest, Unwind *end);

#endif
