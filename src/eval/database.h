/* The predicates that rules may call (relation.h), and the store of their answers. */
#ifndef LAKATOS_EVAL_DATABASE_H
#define LAKATOS_EVAL_DATABASE_H

#include "eval/relation.h"

typedef struct {
  CallEnd end;
  char *message;
} CallProblem;

/* A flag that a turn of a search may set must be in lasting_notes() (search/shared_turns.c). */
struct Database {
  Task *task;
  Terms *terms;
  VEC(Predicate *) predicates; /* the first are the task's signatures, in order */
  Term variables[MAX_VARS];
  Term own_terms;                /* the terms below this were read with the task */
  struct Vocabulary *vocabulary; /* what the space has derived; lives in the arena */
  pthread_mutex_t lock;          /* for adding answers */
  Text deferred;                 /* the names of the predicates that are left out as too slow */
  VEC(CallProblem) failed_calls; /* failed_calls.h */
  atomic_bool ran_out_of_steps;  /* on some rule and example */
  atomic_bool bound_a_blank;     /* as in CallReport */
  pthread_mutex_t tabling_lock;
  atomic_uint loops_tabled;
  Arena arena;
  size_t modest_symbols; /* huge_values.h; 0 once the limits are the usual ones */
  atomic_bool postponed_a_call;
  struct Interpreter *interpreter;
  struct SharedCalls *shared_calls; /* NULL until processes share the search */
  Predicate *any_goal;              /* passing.h */
  /* Its answers have depended on the order of the rules that it was passed. */
  _Atomic(const struct HigherOrderForm *) saw_order;
  _Atomic(const struct HigherOrderForm *) left_waiting; /* its answer had a delayed goal */
  atomic_long work;
  bool modes_checked, modes_revised; /* by the early check (mode_revision.h) */
  long turns, sampled_turn,
      sampled_work;                 /* its calls so far, and when it last looked behind cuts */
  const Signature *too_wide;        /* the first such predicate (space/space.h) */
  const Signature *partly_compared; /* one with cuts, whose calls were too many to compare */
  atomic_bool floundered; /* some call lacked an input, as an earlier answer had left it open */
};

Database *database_new(Task *task);
/* For a caller that goes on to database_defer_costly(). The literals that pass a costly predicate
 * call it many times over, so their modes are not tried. */
Database *database_new_sparing(Task *task);
void database_free(Database *database);
/* Adds a predicate that has facts, or else one that Prolog answers. Not while other threads use the
 * database. */
Predicate *database_add(Database *database, const Signature *signature);

/* Leaves only the task's own predicates, with what is known of them. */
void database_forget_derived(Database *database);

static inline Predicate *database_predicate(const Database *database, const Literal *literal) {
  return database->predicates.items[literal->predicate];
}

/* What computing answers has cost so far, in steps of about a nanosecond. Each distinct call is
 * charged once, whichever thread made it. Solver.work has the cost of using the answers. */
static inline long database_work(const Database *database) {
  return atomic_load_explicit(&database->work, memory_order_relaxed);
}

static inline const Index *index_of(Predicate *predicate, Mode mode) {
  assert(predicate->signature.facts);
  return index_for(&predicate->stored, mode);
}

/* As Relation.answer, for a predicate that needs no literal. */
static inline Answers database_call(Database *database, Predicate *predicate, const Term *args) {
  assert(!is_threshold(predicate) && !has_fixed_mode(predicate));
  return predicate->relation->answer(&(Call){database, predicate, .args = args});
}

/* A body literal of any kind, as Prolog runs it. */
Term literal_goal(const Database *database, const Literal *literal);

/* The rest is about the predicates that Prolog answers. */

/* The limit on one call. */
static inline long call_inferences(const Run *run) {
  enum { USUAL_INFERENCES = 1000000 };
  return run->options.inferences ? run->options.inferences : USUAL_INFERENCES;
}

/* One call that nothing remembers or reports. Adds its cost to `work`. */
CallReport background_call(Database *database, Predicate *predicate, const Term *args,
                           CallLimits limits, FactTable *rows, long *work);
/* The same, but one that passes a limit is not examined for a loop that tabling would end. */
CallEnd background_try(Database *database, Predicate *predicate, const Term *args,
                       CallLimits limits, FactTable *rows, long *work);
/* Finds their usable modes. */
void database_profile_modes(Database *database, bool spares_slow);
/* Whether its calls on the examples would take too much of the time limit. */
bool predicate_is_costly(Database *database, Predicate *predicate);
/* Leaves out those too slow for the time limit, and returns whether there are any. No proof or
 * bound then holds for the task. */
bool database_defer_costly(Database *database);
/* The call with nothing bound, if it has at most one answer and only unifies to get it. */
bool background_unfold(Database *database, Predicate *predicate, FactTable *answers);
void background_add_fallthrough(Database *database, Predicate *target);
/* Whether a call of a target never reaches the learned rules, because one of the background's own
 * clauses for it cuts or throws. */
bool background_cuts_off(Database *database, const Predicate *target, const Term *args);
/* As prolog_undefined_callees(), for all the task's predicates. */
Term background_undefined_callees(const Task *task);
/* Whether the predicate's rules call a target, or call rules that do. */
bool background_reaches_target(Database *database, const Signature *signature);

#endif
