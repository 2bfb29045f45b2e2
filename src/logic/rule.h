/* Function-free rules over numbered predicates: the form that the search works in.
 * Variables are numbered from 0 without gaps, the head's first. */
#ifndef LAKATOS_LOGIC_RULE_H
#define LAKATOS_LOGIC_RULE_H

#include "base/bitset.h"

enum { MAX_ARITY = 12, MAX_VARS = 32, MAX_BODY = 31 };

typedef uint32_t VarSet;
/* A set of argument positions: those that are bound in a call. */
typedef uint32_t Mode;

/* Unused arguments are zero, so literals compare as bytes. A threshold has one argument, and keeps
 * its number in the place of the last eight: copy a literal whole, and then rename it. */
typedef struct {
  uint32_t predicate : 28, arity : 4;
  uint8_t args[MAX_ARITY];
} Literal;

typedef struct {
  uint8_t length, variables;
  Literal head;
  uint32_t guard; /* 0, or the predicate that holds the head's constants (eval/derived.h) */
  Literal body[MAX_BODY];
} Rule;

static inline Literal head_literal(size_t predicate, size_t arity) {
  Literal head = {.predicate = predicate, .arity = arity};
  for (size_t i = 0; i < arity; i++)
    head.args[i] = (uint8_t)i;
  return head;
}

static inline bool literal_equal(const Literal *a, const Literal *b) {
  return !memcmp(a, b, sizeof *a);
}

static inline double literal_threshold(const Literal *literal) {
  double number;
  memcpy(&number, literal->args + MAX_ARITY - sizeof number, sizeof number);
  return number;
}

static inline void literal_set_threshold(Literal *literal, double number) {
  memcpy(literal->args + MAX_ARITY - sizeof number, &number, sizeof number);
}

/* An argument from MAX_VARS up stands for no variable of the rule, and is in no set. */
static inline VarSet literal_vars(const Literal *literal) {
  Word vars = 0;
  for (size_t i = 0; i < literal->arity; i++)
    vars |= BIT(literal->args[i]);
  return (VarSet)vars;
}

static inline Mode literal_mode(const Literal *literal, VarSet bound) {
  Mode mode = 0;
  for (size_t i = 0; i < literal->arity; i++)
    mode |= (Mode)((Word)bound >> literal->args[i] & 1) << i;
  return mode;
}

static inline VarSet rule_head_vars(const Rule *rule) { return (VarSet)low_bits(rule->head.arity); }
/* What the rule grew from: its head, or its head with constants. */
static inline size_t rule_start(const Rule *rule) {
  return rule->guard ? rule->guard : rule->head.predicate;
}
static inline unsigned rule_size(const Rule *rule) { return rule->length + 1U; }

/* The body literals, as a set of indexes, that reach `vars` without passing through `barrier`. */
static inline uint32_t rule_component(const Rule *rule, VarSet vars, VarSet barrier) {
  uint32_t members = 0;
  for (VarSet reached = vars & ~barrier, seen = 0; reached != seen;) {
    seen = reached;
    EACH_BIT (i, low_bits(rule->length) & ~members) {
      VarSet own = literal_vars(&rule->body[i]) & ~barrier;
      if (own & reached) {
        members |= 1U << i;
        reached |= own;
      }
    }
  }
  return members;
}

#endif
