/* A graph of gates over input signals: what the learner searches, before it becomes rules.
 *
 * Node 0 is the constant true, then come the inputs, then the gates, each after all that it reads.
 * A gate never changes. An edit appends new gates, so dropping them undoes it, and no edit can make
 * a cycle. Negation lives on the wires, which makes an or a negated and. */
#ifndef LAKATOS_MODEL_RULES_GRAPH_H
#define LAKATOS_MODEL_RULES_GRAPH_H

#include "base/memory.h"

/* Twice the node, plus one if negated. */
typedef uint32_t Wire;
enum { WIRE_TRUE, WIRE_FALSE };
enum { MOST_COUNTED = 15, GATE_CACHE = 1024 };

static inline Wire wire_to(size_t node) { return (Wire)(2 * node); }
static inline uint32_t wire_node(Wire wire) { return wire >> 1; }
static inline bool wire_negated(Wire wire) { return wire & 1; }
static inline Wire wire_not(Wire wire) { return wire ^ 1; }

typedef struct {
  uint32_t first, count; /* its wires, in order */
  /* 0 for an and. Otherwise the gate counts its true wires, and holds if that bit is set here; so
   * xor, majority and "exactly two" are all one kind of gate. */
  uint32_t accepts;
} Gate;

typedef struct {
  uint32_t first_gate; /* the node of gates.items[0] */
  VEC(Gate) gates;
  Numbers wires, outputs;
  Numbers stack;              /* where the wires of gates under construction are gathered */
  Numbers uses, images;       /* for each gate: see graph_count_uses() and graph_replace() */
  uint32_t cache[GATE_CACHE]; /* gates by hash, so that equal ones are shared */
} Graph;

static inline bool is_gate(const Graph *graph, Wire wire) {
  return wire_node(wire) >= graph->first_gate;
}
static inline uint32_t gate_index(const Graph *graph, Wire wire) {
  return wire_node(wire) - graph->first_gate;
}
static inline Gate gate_at(const Graph *graph, Wire wire) {
  return graph->gates.items[gate_index(graph, wire)];
}
static inline Wire gate_input(const Graph *graph, Gate gate, size_t i) {
  return graph->wires.items[gate.first + i];
}
/* Whether the wire is an and, not negated. */
static inline bool is_conjunction(const Graph *graph, Wire wire) {
  return is_gate(graph, wire) && !wire_negated(wire) && !gate_at(graph, wire).accepts;
}

void graph_reset(Graph *graph, size_t inputs);
void graph_free(Graph *graph);
/* Drops the gates after the first `gates`. */
void graph_truncate(Graph *graph, size_t gates);

/* A gate's wires are pushed first. These pop them, back to the stack's earlier length `mark`, and
 * return a simplified wire. */
static inline void graph_push(Graph *graph, Wire wire) { VEC_PUSH(graph->stack, wire); }
Wire graph_pop_and(Graph *graph, size_t mark);
Wire graph_pop_count(Graph *graph, size_t mark, uint32_t accepts);
Wire graph_and(Graph *graph, Wire a, Wire b);
Wire graph_or(Graph *graph, Wire a, Wire b);
Wire graph_xor(Graph *graph, Wire a, Wire b);

/* Sets `uses` to how many wires lead from each gate towards these outputs. */
void graph_count_uses(Graph *graph, const Numbers *outputs);
/* Whether only one wire reads the gate. */
static inline bool is_private(const Graph *graph, Wire wire) {
  return is_gate(graph, wire) && graph->uses.items[gate_index(graph, wire)] == 1;
}
/* Appends what the source's outputs need, and those outputs. Nested ands are merged. */
void graph_append(Graph *graph, Graph *source);
void graph_copy(Graph *graph, Graph *source);

enum { EVERY_READER = -1, OUTPUT_READER = -2 };
/* A place in the graph: a wire, as one gate, the outputs or everything reads it. */
typedef struct {
  Wire wire;
  int reader;
} Site;

typedef struct {
  Site site;
  Wire wire; /* to put there */
} Edit;

/* Rebuilds what depends on the edits, among the first `gates`. `images` then holds what each of
 * those gates became. */
void graph_replace(Graph *graph, size_t gates, const Edit *edits, size_t count, Numbers *outputs);

/* Copies the source with each counting gate made of ands. Equal partial counts share gates. */
void graph_expand_counts(Graph *graph, Graph *source);

/* What each part of a printed rule counts for. */
typedef struct {
  float head, condition;
  float excess; /* for each condition past `most_body` */
  uint32_t most_body;
} PrintCosts;
#define COUNTING_LITERALS ((PrintCosts){1, 1, 0, 0})

/* The printed size of the rules for a gate, and for its negation: see size.c. */
typedef struct {
  float by_sign[2];
  bool plain; /* an and that reads no private and, so its negation can stand in a body */
} GateSize;
typedef VEC(GateSize) GateSizes;

/* Sets the printed size of each gate whose `uses` are counted. */
void graph_measure(const Graph *graph, PrintCosts costs, GateSizes *sizes);
static inline float printed_size(const Graph *graph, const GateSizes *sizes, Wire wire) {
  return sizes->items[gate_index(graph, wire)].by_sign[wire_negated(wire)];
}
/* Whether the rules for an output's negation would be shorter than its own. */
bool graph_shorter_negated(Graph *graph, size_t output);
/* For each measured gate, whether to print rules for its negation, so that no concept is used only
 * negated. The `fixed` wires are printed as they are. The caller frees the array. */
bool *graph_choose_signs(const Graph *graph, const GateSizes *sizes, const Numbers *fixed);

#endif
