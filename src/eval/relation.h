/* Predicates, and the interface through which each kind of them answers.
 *
 * Every kind of literal is a predicate over variables alone: colour(X,red) has one argument, and so
 * have \+ broken(X) and X >= 3. The space and the searches see only a signature, the modes in which
 * it may be called, and its answers. A new kind, such as a table in a database or an aggregate, is
 * a file in relations/ with a Relation and a function that adds its predicates. */
#ifndef LAKATOS_EVAL_RELATION_H
#define LAKATOS_EVAL_RELATION_H

#include "bias/task.h"
#include "logic/index.h"

typedef struct Database Database;
typedef struct Predicate Predicate;

/* `args` may hold variables, numbered from 0 in order. */
typedef struct {
  Database *database;
  Predicate *predicate;
  const Literal *literal; /* only a threshold needs it, for its number */
  const Term *args;
} Call;

typedef struct {
  /* Any thread may ask. The rows agree with the ground arguments, and the caller must match the
   * rest. They last as long as the database, except that a test's one row may be `args` itself. */
  Answers (*answer)(const Call *call);
  /* For a relation that answers through memo_answer(): adds the rows of a call that is new, and
   * its cost to `work`. */
  CallEnd (*compute)(const Call *call, FactTable *rows, long *work);
  /* The goal that plain Prolog runs for the call. */
  Term (*goal)(const Call *call);
} Relation;

extern const Relation STORED_FACTS, PROLOG_CALLS, WITH_CONSTANTS, GUARD, REPEATING_GUARD,
    NEGATION_AS_FAILURE, THRESHOLD, ARITHMETIC, FIXED_MODE;

/* What is known of calling a computed predicate in one mode. */
typedef struct {
  bool usable; /* its answers are just those that hold when every argument is bound */
  /* Its answers differ from those, as after a cut, so it is a relation of its own: fixed_mode.c. */
  bool order_dependent;
  bool binds, ground, open; /* some answer has bound a variable, left none, or left one */
  float fanout;
  long inferences; /* the limit on one call */
} ModeProfile;

/* predicate_times.h */
typedef struct {
  atomic_long calls, slow_calls, nanoseconds;
  long remembered, work; /* the distinct calls, which are the same in every run */
} PredicateCost;

struct Predicate {
  Signature signature;
  uint32_t id;
  const Relation *relation;
  atomic_uint failures;    /* a bit for each CallEnd that failed_calls.h has noted */
  atomic_uint loop_checks; /* these two are for relations/prolog_calls.c */
  atomic_bool is_tabled;
  atomic_bool delays; /* some open answer had a delayed goal, so it may not hold for all values */
  atomic_bool fills_stack; /* huge_values.h */
  bool is_wide, is_slow;   /* search/cheap_first.h */
  bool is_too_wide;        /* no space can hold all its literals */
  bool restricted;         /* some mode is not usable */
  /* Of a target or an invented predicate, in any declaration and negated too. Targets come first.
   */
  uint8_t head_number;
  /* It is the declared predicate `base`, or is made from that with constants at the positions in
   * `fixed`, and keeps its name. */
  Predicate *base;
  Mode fixed;
  Term constants[MAX_ARITY];
  Predicate *called; /* what a negation or a fixed mode calls; any other predicate itself */
  bool is_argument;  /* it is invented in order to be passed to a higher-order predicate */
  bool on_request;   /* it is an invention that only a space that names it has */
  const struct Passing *passing; /* of a literal that passes a head (passing.h) */
  union {
    /* If the signature has facts. Plans read these indexes directly, without a call. */
    IndexedFacts stored;
    struct {
      ModeProfile *modes;
      struct Memo *memo;
      float steps_per_call; /* in Prolog, with its inputs bound */
      Mode atomic_types;    /* the positions whose type has been seen with atomic values alone */
      /* Of a target with rules in the background: holds where a call gets past them. */
      Predicate *fallthrough;
      Mode call_mode; /* of a fixed mode */
      _Atomic(struct NativePredicate *) native;
    };
  };
  PredicateCost cost; /* last, away from what every call reads */
};

static inline bool is_derived(const Predicate *predicate) { return predicate->base != predicate; }
static inline bool is_guard(const Predicate *predicate) {
  return predicate->relation == &GUARD || predicate->relation == &REPEATING_GUARD;
}
static inline bool is_negated(const Predicate *predicate) {
  return predicate->relation == &NEGATION_AS_FAILURE;
}
static inline bool is_threshold(const Predicate *predicate) {
  return predicate->relation == &THRESHOLD;
}

static inline bool has_fixed_mode(const Predicate *predicate) {
  return predicate->relation == &FIXED_MODE;
}

static inline bool predicate_usable(const Predicate *predicate, Mode mode) {
  return !predicate->restricted || predicate->modes[mode].usable;
}

/* Whether a rule may call it in this mode at all. */
static inline bool predicate_callable(const Predicate *predicate, Mode mode) {
  return predicate_usable(predicate, mode) || predicate->modes[mode].order_dependent;
}

/* Whether it only unifies a call with facts, which may hold variables. Such a call holds for no
 * value of an argument if it fails with that argument open. */
static inline bool predicate_only_unifies(const Predicate *predicate) {
  return (predicate->relation == &PROLOG_CALLS || predicate->relation == &WITH_CONSTANTS) &&
         predicate->base->signature.definition == ONLY_FACTS && !predicate->signature.in_head;
}

static inline bool predicate_answers_open(const Predicate *predicate, Mode mode) {
  return !predicate->signature.facts && predicate->modes[mode].open;
}

/* The number of answers to expect. */
static inline float predicate_fanout(const Predicate *predicate, Mode mode) {
  if (!predicate->signature.facts)
    return predicate->modes[mode].fanout;
  float fanout = (float)predicate->signature.facts->count;
  EACH_BIT (i, mode)
    fanout *= predicate->stored.selectivity[i];
  return fanout;
}

/* For the implementations. */

/* One that has facts, or else that Prolog answers. It has no number, so no rule can call it. */
Predicate *predicate_new(Database *database, const Signature *signature);
/* Computes each distinct call once, and remembers its answers. */
Answers memo_answer(const Call *call);
struct Memo *memo_new(Database *database);
/* Not while other threads use the database. */
void memo_forget_unfinished(Database *database, Predicate *predicate);
/* NULL if the call has not been made. */
const Answers *memo_find(const Predicate *predicate, const Term *args);
/* Moves the cursor, which starts at 0, to the next remembered call. Returns its arguments, or NULL.
 */
const Term *memo_next(const Predicate *predicate, size_t *cursor);
/* The positions that do not hold a bare variable. */
Mode call_mode(const Terms *terms, const Term *args, size_t arity);
/* The goal of the base, with the constants in their places. */
Term plain_goal(const Call *call);

#endif
