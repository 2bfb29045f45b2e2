/* What a proof must cover: every subspace of the task, under every feature that the task uses.
 * Each strategy lists what its own proof covers, so a new feature or subspace gets no proof until
 * someone argues for it there. */
#ifndef LAKATOS_SEARCH_PROOF_SCOPE_H
#define LAKATOS_SEARCH_PROOF_SCOPE_H

#include "bias/task.h"

/* A set of kinds of program. A call is a body literal of a target or an invented predicate. A
 * program fits if it has no error that another program could avoid. */
typedef enum {
  SUBSPACE_FLAT = 1 << 0,
  SUBSPACE_CALLS_FITTING = 1 << 1,
  SUBSPACE_CALLS_WITH_ERRORS = 1 << 2,
  SUBSPACE_INVENTION_FITTING = 1 << 3,
  SUBSPACE_INVENTION_WITH_ERRORS = 1 << 4,
  /* With --join: programs with calls and a rule past the limits, and joins of recursive programs.
   */
  SUBSPACE_BIG_CALLS = 1 << 5,
  SUBSPACE_BIG_INVENTION = 1 << 6,
  SUBSPACE_RECURSIVE_PARTS = 1 << 7,
  /* Programs that pass an invented predicate to a higher-order one, or any head to one that the
   * searches cannot run. The other subspaces have the rest of the higher-order programs. */
  SUBSPACE_ARGUMENTS_FITTING = 1 << 8,
  SUBSPACE_ARGUMENTS_WITH_ERRORS = 1 << 9,
  SUBSPACES_ARGUMENTS = SUBSPACE_ARGUMENTS_FITTING | SUBSPACE_ARGUMENTS_WITH_ERRORS,
  SUBSPACES_CALLS = SUBSPACE_CALLS_FITTING | SUBSPACE_CALLS_WITH_ERRORS,
  SUBSPACES_INVENTION = SUBSPACE_INVENTION_FITTING | SUBSPACE_INVENTION_WITH_ERRORS
} Subspaces;

typedef enum {
  FEATURE_CONSTANTS = 1 << 0,
  FEATURE_NUMBERS = 1 << 1,
  FEATURE_NEGATION = 1 << 2,
  FEATURE_METARULES = 1 << 3,
  FEATURE_CONSTRAINTS = 1 << 4,
  FEATURE_MODE_LIMITS = 1 << 5,
  FEATURE_SIZE_BOUNDS = 1 << 6,
  FEATURE_RULE_PRECISION = 1 << 7, /* a demand on each rule that any consistent rule meets */
  FEATURE_RULE_SUPPORT = 1 << 8,   /* one that it may not */
  FEATURE_JOINS = 1 << 9,
  FEATURE_FREE_HEADS = 1 << 10,
  FEATURE_HOOKS = 1 << 11,
  /* The refinement operator (space/space.h) implements these for every strategy that uses it. */
  FEATURES_OF_REFINEMENT = FEATURE_CONSTANTS | FEATURE_NUMBERS | FEATURE_NEGATION |
                           FEATURE_METARULES | FEATURE_CONSTRAINTS | FEATURE_MODE_LIMITS |
                           FEATURE_FREE_HEADS | FEATURE_HOOKS
} TaskFeatures;

Subspaces task_subspaces(const Task *task);
TaskFeatures task_features(const Task *task);
/* The first member of a set, for messages. */
const char *subspace_name(Subspaces subspaces);
const char *feature_name(TaskFeatures features);

#endif
