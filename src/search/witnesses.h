/* Branching on a witness, in the flat search and in the search for programs with calls.
 *
 * A witness is a binding under which a candidate proves a negative. A consistent specialisation
 * fails on it. So either one of its further literals is false under the witness, and defeats it, or
 * one binds a new variable, and can be added next. It is thus enough to pick one witness, and to
 * branch on the literals that defeat it or bind a variable. The best witness leaves the fewest. */
#ifndef LAKATOS_SEARCH_WITNESSES_H
#define LAKATOS_SEARCH_WITNESSES_H

#include "eval/solve.h"
#include "space/space.h"

typedef uint8_t WitnessSet;
enum { MOST_WITNESSES = 8 };

/* An estimate of the search below each witness's branches. */
typedef struct {
  size_t of[MOST_WITNESSES];
} WitnessWeights;

static inline size_t move_weight(const Space *space, const Draft *draft, const Move *move) {
  return move_binds(draft, move) ? (size_t)space->task->run->tuning.binding_weight : 1;
}

static inline void weigh_defeats(WitnessWeights *weights, WitnessSet defeated, size_t weight) {
  EACH_BIT (witness, defeated)
    weights->of[witness] += weight;
}

static inline size_t lightest_witness(const WitnessWeights *weights, WitnessSet witnesses) {
  size_t lightest = lowest_bit(witnesses);
  EACH_BIT (witness, witnesses)
    if (weights->of[witness] < weights->of[lightest])
      lightest = witness;
  return lightest;
}

/* Compiles a move for may_defeat(). */
static inline void move_compile(Database *database, const Draft *draft, const Move *move,
                                Step *step) {
  Literal literal = move_literal(draft, move);
  step_compile(database, &literal, (VarSet)low_bits(draft->rule.variables), step);
}

/* Whether the move may be false under a binding of the draft's variables. */
static inline bool may_defeat(Database *database, const Draft *draft, const Step *step,
                              const Term *binding) {
  Term copy[MAX_VARS];
  Term *values =
      step->binds ? memcpy(copy, binding, draft->rule.variables * sizeof *copy) : (Term *)binding;
  return step_extend(database, step, values) != YES;
}

#endif
