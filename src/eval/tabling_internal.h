/* The tables, for the files that fill them. */
#ifndef LAKATOS_EVAL_TABLING_INTERNAL_H
#define LAKATOS_EVAL_TABLING_INTERNAL_H

#include "eval/tabling.h"

typedef struct {
  uintptr_t owner;
  const Term *args;
} TableKey;

typedef struct TabledAnswer {
  TableKey key; /* its arguments are the first of its rule's values */
  struct TabledAnswer *next;
  size_t rule;        /* NO_RULE if the background gave it */
  uint32_t new_depth; /* how many answers in a chain of premises hold terms that the task lacks */
  uint32_t trace;     /* the last trace that has it */
  uint32_t rules;     /* with `all_proofs`, those in any of its proofs */
  double ways;        /* how often plain Prolog would find it */
  size_t premise_count;
  struct TabledAnswer *premises[];
} TabledAnswer;
#define NO_RULE SIZE_MAX

typedef struct Subgoal {
  TableKey key; /* NO_TERM where unbound */
  Predicate *predicate;
  CallStyle style;
  TabledAnswer *first, **end;
  uint32_t place; /* in `unsettled`, from 1; 0 if it is not there */
  bool complete;
  bool cut_off; /* by a clause of the background, so that no learned rule runs */
  bool denied;  /* a negated call has asked it, or one that commits to its first answer */
  double work;  /* the steps that plain Prolog would take */
} Subgoal;

/* How a new answer was found. */
typedef struct {
  size_t rule;
  const Term *values; /* the answer's arguments come first */
  size_t value_count;
  TabledAnswer *const *premises;
  size_t premise_count;
  double ways;
} Derivation;

static inline bool halt(Tabling *tabling, GoalEnd end) {
  tabling->end = end;
  return true;
}

/* Runs the call unless it has been run, and returns its table. */
Subgoal *tabling_call(Tabling *tabling, Predicate *predicate, CallStyle style, const Term *args);
/* Returns whether the table's rules should stop. */
bool tabling_add_answer(Tabling *tabling, Subgoal *table, const Derivation *derivation);
/* Runs a step that nests, on a new stack if this one is full. */
void tabling_nest(Tabling *tabling, void *(*step)(void *data), void *data);
/* Fills the table of a literal that passes a head (passing.h). */
void run_higher_order(Tabling *tabling, Subgoal *table);

#endif
