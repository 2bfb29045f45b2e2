/* The values that the background leads to from each example.
 *
 * Facts list their values, but a predicate that Prolog answers has an unknown, perhaps infinite,
 * range. So each body predicate is called on the example's arguments, then on the answers, and so
 * on, to the depth that a rule can reach. */
#ifndef LAKATOS_SPACE_LITERALS_REACHABLE_H
#define LAKATOS_SPACE_LITERALS_REACHABLE_H

#include "eval/database.h"

typedef struct {
  uint32_t number;
  uint32_t positives; /* how often it is listed as one; 0 for a negative */
} FollowedExample;

typedef struct {
  Term value, type;
  FollowedExample example;
} ReachedValue;

/* Rows, each with the example that led to it. Examples come in order. */
typedef struct {
  FactTable rows;
  VEC(FollowedExample) examples;
  bool unfinished; /* some call may have had more */
} SeenRows;

typedef struct {
  Database *database;
  VEC(ReachedValue) values; /* in order of example */
  SeenRows *answers;        /* by signature, for those that Prolog answers */
  uint32_t followed;        /* examples so far */
  bool cut_short;           /* by the limit on work */
} Reachable;

/* Follows at most so many positives of each target. */
Reachable reachable_new(Database *database, size_t examples);
/* Follows the negatives too. */
void reachable_add_negatives(Reachable *reachable);
void reachable_free(Reachable *reachable);
/* The distinct values of a type in the examples, the facts and those reached, in standard order. */
Numbers reachable_values(const Reachable *reachable, Term type);

static inline bool is_background(const Signature *signature) {
  return signature->in_body && !signature->in_head && !signature->numerical;
}

static inline bool is_callable(const Predicate *predicate, Mode mode) {
  return !(predicate->signature.inputs & ~mode) && predicate_callable(predicate, mode);
}

#endif
