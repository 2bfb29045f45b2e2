/* Writes a graph's outputs into a model as rules. A gate becomes a concept if it is used twice, or
 * cannot be folded into the rule that reads it. */
#ifndef LAKATOS_MODEL_RULES_EMIT_H
#define LAKATOS_MODEL_RULES_EMIT_H

#include "model/model.h"
#include "model/rules/graph.h"

/* How a rule says that an input of the graph is true, and that it is false. */
typedef struct {
  Condition holds, fails;
} Meaning;
typedef VEC(Meaning) Meanings; /* by node, so the first is unused */

static inline Meaning meaning_of(Condition holds) {
  Meaning meaning = {holds, holds};
  meaning.fails.negated ^= true;
  return meaning;
}

#define NO_CONCEPT UINT32_MAX

typedef struct {
  Model *model;
  const Meanings *meanings;
  bool flat; /* shared gates are written out where they are used */
  Graph graph;
  GateSizes sizes;
  struct GateName *names;
  Numbers offered; /* the wires that are named after a class */
  bool *negated;   /* by gate: its concept holds where it does not */
} Emitter;

void emitter_open(Emitter *emitter, Model *model, Graph *graph, const Meanings *meanings,
                  bool flat);
void emitter_close(Emitter *emitter);

/* Offers a concept as the name of an output's gate, so that other rules can use it. Make every
 * offer before the first definition. */
void emitter_offer(Emitter *emitter, size_t output, uint32_t predicate);
/* Gives the concept rules for the output and the guards together. A concept with guards must not
 * have been offered. */
void emitter_define(Emitter *emitter, size_t output, uint32_t predicate, const Conditions *guards);

#endif
