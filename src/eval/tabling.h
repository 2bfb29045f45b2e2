/* Running a recursive program with tabling.
 *
 * Each distinct call has a table of answers, and each answer keeps one derivation. Calls that
 * depend on each other run again until none gains an answer. Divergence is counted, not timed. */
#ifndef LAKATOS_EVAL_TABLING_H
#define LAKATOS_EVAL_TABLING_H

#include "eval/divergence.h"
#include "eval/labels.h"
#include "eval/procedure.h"
#include "eval/solve.h"

typedef enum {
  GOAL_FAILED,
  GOAL_PROVED,
  GOAL_DIVERGED, /* a term or chain of calls outgrew its limit, or a value was not ground */
  GOAL_OVERRAN,  /* the steps ran out, or the run stopped */
  GOAL_THREW,    /* only as Prolog; otherwise a call that throws fails */
  GOAL_REFUTED   /* see Tabling.labels */
} GoalEnd;

/* A rule of the program and values for its variables. An open value stands for an unknown one. */
typedef struct {
  size_t rule;
  const Term *values;
} RuleInstance;
typedef VEC(RuleInstance) Trace;

typedef struct {
  Solver solver;
  Callable *const *rules;
  size_t rule_count;
  /* Runs literals as written and finds every answer, to learn how plain Prolog would fare. */
  bool as_prolog;
  Numbers needing_tables; /* as Prolog: the predicates that loop, or repeat too much work */
  bool sure_to_end;       /* with those tables, so there is no more to learn from every answer */
  bool all_proofs; /* as Prolog, the caller may set this to learn which rules the proofs use */
  long steps;      /* over its whole life */
  /* After a start, the caller may set `labels` to run the program as a part of one that proves no
   * negative. Such an answer then serves no caller, and the first few are kept as refutations. */
  const Labels *labels;
  bool trusts_positives;   /* the whole proves each of them too, so a trace need not say how */
  bool stops_when_refuted; /* the goal then ends as GOAL_REFUTED */
  VEC(struct TabledAnswer *) refutations;

  RunLimits limits;
  long last_step;
  GoalEnd end;
  size_t thrower;
  uint32_t epoch;            /* slots of an earlier one are free */
  uint32_t depth, new_depth; /* of nested calls, and of those on terms that the task lacks */
  uint32_t lowest;           /* Tarjan's low link */
  uint32_t traces;
  size_t entries, answers;
  VEC(struct TableSlot) slots;
  VEC(struct Subgoal *) tables, unsettled;
  Trace stack;
  VEC(struct TabledAnswer *) causes;   /* the answers on the way to where a run diverged */
  VEC(struct TabledAnswer *) premises; /* on the paths of the higher-order calls that are running */
  VEC(Unifier) unifiers;               /* spare ones, for those calls */
  const struct TabledAnswer *last_answer;
  Arena arena;
} Tabling;

static inline Tabling tabling_new(Database *database) {
  return (Tabling){.solver = solver_new(database)};
}
void tabling_free(Tabling *tabling);
/* Forgets every table. The rules must stay as they are until the next start. */
void tabling_start(Tabling *tabling, Callable *const *rules, size_t count, bool as_prolog);
GoalEnd tabling_prove(Tabling *tabling, size_t predicate, const Term *args, RunLimits limits);
/* The same, with this rule of the program as the first step of the proof. */
GoalEnd tabling_prove_by(Tabling *tabling, size_t rule, const Term *args, RunLimits limits);
/* Appends the instances that proved the last goal or made it diverge. They last until a start. */
void tabling_trace(Tabling *tabling, Trace *trace);
/* The same for one of the refutations. */
void tabling_trace_refutation(Tabling *tabling, size_t index, Trace *trace);
/* Appends the proofs, of those that end in one of `rules`, that made a negated call fail. */
void tabling_trace_negated(Tabling *tabling, Word rules, Trace *trace);
/* With `all_proofs`: the rules that take part in some proof of the last goal. */
Word tabling_rules_used(const Tabling *tabling);
/* With `all_proofs`: adds to each rule's count the negated calls in whose proofs it takes part. */
void tabling_count_negated(const Tabling *tabling, unsigned *counts);
/* Whether a call of the predicate, made since the start, could take another answer. */
bool tabling_awaits(const Tabling *tabling, size_t predicate);
/* Whether another rule could matter to a call made since the start: a rule without calls gives it
 * a new answer, or one with calls gets as far as its first. */
bool tabling_would_fire(Tabling *tabling, Callable *rule);

#endif
