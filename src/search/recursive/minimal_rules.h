/* A rule is minimal if dropping any literal would leave it unconnected, without a head variable,
 * against its directions, or without its last call. Every rule contains a minimal one, and a rule
 * with a call contains one with a call. So a program gains a rule by gaining a minimal one and
 * specialising it. */
#ifndef LAKATOS_SEARCH_RECURSIVE_MINIMAL_RULES_H
#define LAKATOS_SEARCH_RECURSIVE_MINIMAL_RULES_H

#include "search/recursive/size_bound.h"

/* One literal, in the order in which the moves added them. */
typedef struct {
  uint32_t branch : 27; /* of the search that listed the rule */
  uint32_t place : 5;   /* in the ordered body */
} LiteralOrigin;

typedef struct {
  uint32_t head, length;
  uint32_t rank, root; /* with the branches, its place in the order of trying */
  uint32_t kind;       /* rules of one kind have the same head and length, and the same calls */
  uint32_t group_end;  /* the next rule with another head or length */
  const Term *types;   /* those that its body gives to the head's arguments */
  const void *ordered; /* a Rule in the order to print, up to its last literal */
  const LiteralOrigin *origins;
} MinimalRule;

typedef struct {
  VEC(MinimalRule) all; /* shortest first */
  size_t kinds;
  bool cut;                     /* there may be more, for larger programs */
  struct MinimalSearch *search; /* until they are all listed */
  Arena arena;
} MinimalRules;

/* Sets the sizes of the smallest rules. */
void minimal_rules_measure(ProgramSpace *programs);
/* Starts to list those that a program of this size can hold. */
MinimalRules minimal_rules_new(const ProgramSpace *programs, unsigned size);
/* Goes on listing for about `work` steps, and returns those taken. */
long minimal_rules_list(MinimalRules *minimal_rules, long work);
void minimal_rules_free(MinimalRules *minimal_rules);

static inline void minimal_ordered(const MinimalRule *minimal, Rule *rule) {
  memcpy(rule, minimal->ordered, offsetof(Rule, body) + minimal->length * sizeof(Literal));
}

void minimal_draft(const Space *space, const MinimalRule *minimal, Draft *draft);
/* The moves that may extend the rule. `spare` is working memory. */
void minimal_moves(const Space *space, SpaceScratch *scratch, const MinimalRule *minimal,
                   Moves *moves, Moves *spare);

#endif
