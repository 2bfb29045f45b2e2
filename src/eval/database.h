/* The predicates that rules may call, and their answers.
 *
 * Ground facts are indexed on demand for each mode. Anything else is asked of Prolog once for each
 * distinct call, and remembered. Reading takes no lock. */
#ifndef LAKATOS_EVAL_DATABASE_H
#define LAKATOS_EVAL_DATABASE_H

#include "bias/task.h"

typedef struct {
  const Term *rows; /* each holds every argument */
  uint32_t count;
  bool open;       /* some row holds a variable */
  bool unfinished; /* after these rows, the call threw or ran out of steps */
  bool ill_typed;  /* arithmetic on no number: it holds in no order of a body, and Prolog throws */
} Answers;

/* What is known of calling a Prolog predicate in one mode. */
typedef struct {
  bool usable;
  float fanout;
  long inferences; /* the limit on one call */
  bool open;       /* some answer held a variable */
} ModeProfile;

typedef struct Predicate {
  Signature signature;
  uint32_t id;
  /* With facts. */
  _Atomic(struct Index *) *indexes; /* by mode */
  float selectivity[MAX_ARITY];     /* the chance that two rows agree in a column */
  /* Without. */
  struct Memo *memo;
  _Atomic(struct DirectPredicate *) direct;
  ModeProfile *modes;
  float steps_per_call; /* in Prolog, with its inputs bound */
  bool restricted;      /* some mode is not usable */
  /* If derived (derived.h). */
  struct Predicate *base;
  struct Predicate *denied; /* by a negation */
  Mode fixed;               /* the positions of the base that hold constants */
  Term constants[MAX_ARITY];
} Predicate;

typedef struct Database {
  Task *task;
  Terms *terms;
  VEC(Predicate *) predicates; /* the first are the task's signatures, in order */
  Term variables[MAX_VARS];
  Term own_terms;                /* the terms below this were read with the task */
  struct Vocabulary *vocabulary; /* what the space has derived; lives in the arena */
  pthread_mutex_t lock;          /* for adding indexes and answers */
  Text deferred;                 /* the names of the predicates that are left out as too slow */
  Arena arena;
  struct Direct *direct;
} Database;

Database *database_new(Task *task);
void database_free(Database *database);
/* Not while other threads use the database. */
Predicate *database_add(Database *database, const Signature *signature);

static inline Predicate *database_predicate(const Database *database, const Literal *literal) {
  return database->predicates.items[literal->predicate];
}

static inline bool predicate_usable(const Predicate *predicate, Mode mode) {
  return !predicate->restricted || predicate->modes[mode].usable;
}

/* The number of answers to expect. */
static inline float predicate_fanout(const Predicate *predicate, Mode mode) {
  if (!predicate->signature.facts)
    return predicate->modes[mode].fanout;
  float fanout = (float)predicate->signature.facts->count;
  EACH_BIT (i, mode)
    fanout *= predicate->selectivity[i];
  return fanout;
}

/* `args` may hold variables, numbered from 0 in order. With facts, the rows agree with the ground
 * arguments only, and the caller must match the rest. A test's one row is `args` itself. */
Answers literal_call(Database *database, const Literal *literal, const Term *args);
/* The same for any predicate but a threshold, whose number is in its literal. */
Answers database_call(Database *database, Predicate *predicate, const Term *args);
/* The same for a predicate that Prolog answers. */
Answers memo_call(Database *database, Predicate *predicate, const Term *args);
struct Memo *memo_new(Database *database, size_t slots);

/* Finds the usable modes of the predicates that Prolog answers. */
void database_profile_modes(Database *database);
/* Leaves out those too slow for the time limit, and returns whether there are any. No proof or
 * bound then holds for the task. */
bool database_defer_costly(Database *database);

#endif
