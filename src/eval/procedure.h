/* A rule whose body may call the program's own predicates, compiled for each way it is called.
 *
 * The calls cut the body into segments. Each segment is a plan for background literals, then one
 * call; the last has no call. */
#ifndef LAKATOS_EVAL_PROCEDURE_H
#define LAKATOS_EVAL_PROCEDURE_H

#include "eval/plan.h"

typedef struct {
  Mode bound;
  bool once;      /* the caller reads no answer, so one is enough */
  bool as_prolog; /* literals run as written */
} CallStyle;

typedef struct {
  const Plan *tests; /* literals that bind nothing for later, so need one solution; may be NULL */
  const Plan *plan;  /* NULL if the segment cannot be called in this style */
  VarSet needed;     /* what the segment hands on, which must be ground */
  VarSet settled;    /* what is bound after the plan, whichever outputs the caller gives */
  const Literal *call;
  CallStyle style;
  VarSet answered; /* by the call */
} BodySegment;

typedef struct CompiledRule {
  struct CompiledRule *next;
  CallStyle style;
  const Plan *guard; /* matches the constants in the head; may be NULL */
  BodySegment segments[];
} CompiledRule;

typedef struct {
  Rule rule; /* in the order to print */
  bool calls;
  CompiledRule *procedures;
  Arena *arena;
} Callable;

static inline bool literal_is_call(const Database *database, const Literal *literal) {
  return database_predicate(database, literal)->signature.in_head;
}

static inline bool literal_is_negated(const Database *database, const Literal *literal) {
  return is_negated(database_predicate(database, literal));
}

static inline bool rule_has_call(const Database *database, const Rule *rule) {
  for (size_t i = 0; i < rule->length; i++)
    if (literal_is_call(database, &rule->body[i]))
      return true;
  return false;
}

const CompiledRule *procedure_compile(Database *database, Callable *callable, CallStyle style);

static inline const CompiledRule *procedure_of(Database *database, Callable *callable,
                                               CallStyle style) {
  for (const CompiledRule *known = callable->procedures; known; known = known->next)
    if (known->style.bound == style.bound && known->style.once == style.once &&
        known->style.as_prolog == style.as_prolog)
      return known;
  return procedure_compile(database, callable, style);
}

#endif
