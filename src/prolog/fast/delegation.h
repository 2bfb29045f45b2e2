/* Running a higher-order predicate natively, where the predicates that it is passed are not in
 * Prolog at all. The interpreter keeps the control, and stops at each call to let a delegate
 * answer.
 */
#ifndef LAKATOS_PROLOG_FAST_DELEGATION_H
#define LAKATOS_PROLOG_FAST_DELEGATION_H

#include "logic/rule.h"
#include "logic/unify.h"
#include "prolog/fast/interpreter.h"

/* How a search ends: 0 if it has tried everything. A delegate hands on any other value at once. */
typedef int Unwind;
enum { FAILED = 0, GAVE_UP = -1 };

typedef enum {
  CALL_OF_PASSED,  /* of a marker, which stands for a predicate that was passed */
  CALL_OF_CARRIER, /* of a predicate that may hand one on, and whose clauses run here */
  CALL_OF_OTHER    /* of anything else, as Module:Goal */
} SuspendedKind;

typedef struct {
  SuspendedKind kind;
  size_t marker;
  uint32_t depth; /* of a carrier: how many such calls it is nested in */
  size_t arity;
  Term args[MAX_ARITY]; /* not of a carrier */
  struct Suspension *rest;
} SuspendedCall;

typedef struct Delegate {
  const Term *markers;
  size_t marker_count;
  Term carriers; /* as in CalledArgument */
  /* Resumes the call once for each answer, or enters it if it is a carrier's. */
  Unwind (*solve)(struct Delegate *delegate, const SuspendedCall *call);
  /* Receives each answer of the whole. */
  Unwind (*take)(struct Delegate *delegate, const Term *row);
  bool left_a_goal_waiting; /* an answer had a delayed goal that nothing woke */
} Delegate;

/* `unifier` is working memory, of which a nested run needs its own. */
Unwind interpreter_run_delegating(NativePredicate *callee, const Term *args, Unifier *unifier,
                                  Delegate *delegate);
/* Goes on with the call's arguments unified with a row. In a row for Module:Goal, the empty list in
 * place of the module says that the answer had a delayed goal. */
Unwind interpreter_resume(const SuspendedCall *call, const Term *row);
Unwind interpreter_enter(const SuspendedCall *call);

#endif
