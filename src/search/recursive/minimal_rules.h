/* A rule is minimal if dropping any literal would leave it unconnected, without a head variable,
 * against its directions, or without its last call. Every rule contains a minimal one that has a
 * call just if it does, so a program gains a rule by gaining a minimal one and specialising it. */
#ifndef LAKATOS_SEARCH_RECURSIVE_MINIMAL_RULES_H
#define LAKATOS_SEARCH_RECURSIVE_MINIMAL_RULES_H

#include "search/recursive/size_bound.h"

typedef struct {
  uint32_t head, start, length;
  uint32_t rank; /* its place in the order of trying */
  const Move *moves;
} MinimalRule;

typedef struct {
  VEC(MinimalRule) all; /* shortest first */
  bool cut;             /* there may be more, for larger programs */
  long nodes;
  Arena arena;
} MinimalRules;

/* Sets the sizes of the smallest rules. */
void minimal_rules_measure(ProgramSpace *programs);
/* Those that a program of this size can hold. */
MinimalRules minimal_rules_new(const ProgramSpace *programs, unsigned size);
void minimal_rules_free(MinimalRules *minimal_rules);
void minimal_draft(const Space *space, const MinimalRule *minimal, Draft *draft);
/* The moves that may extend the rule. `spare` is working memory. */
void minimal_moves(const Space *space, SpaceScratch *scratch, const MinimalRule *minimal,
                   Moves *moves, Moves *spare);

#endif
