/* Which of its arguments a predicate of the background calls, found by reading its clauses. */
#ifndef LAKATOS_PROLOG_META_CALLS_H
#define LAKATOS_PROLOG_META_CALLS_H

#include "prolog/prolog.h"

typedef struct {
  uint32_t position;
  uint32_t arity;       /* of the calls */
  uint32_t other_arity; /* the same, unless the calls differ */
  bool committed;       /* a cut, a condition or a negation may drop some answers of a call */
  Term opaque;   /* Name/Arity of a predicate that makes a call and that only Prolog runs, if any */
  Term carriers; /* a list of carrier(Module, Name, Arity): the predicates that hand it on */
} CalledArgument;
typedef VEC(CalledArgument) CalledArguments;

/* In order of position. The caller frees them. */
CalledArguments prolog_called_arguments(Prolog *prolog, Term name, size_t arity);

/* As a CalledArgument, for a predicate whose clauses call some of these targets by name. */
typedef struct {
  Term called; /* a list of Name/Arity; NO_TERM if only Prolog can make one of the calls */
  bool committed;
  Term carriers;
} TargetCalls;
TargetCalls prolog_target_calls(Prolog *prolog, Term indicator, Term targets);

#endif
