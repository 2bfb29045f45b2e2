/* Edits that leave every output as it is: factoring, distributing and sharing. */
#include "model/rules/circuit.h"

static bool reads(const Graph *graph, Gate gate, Wire wire) {
  for (size_t i = 0; i < gate.count; i++)
    if (gate_input(graph, gate, i) == wire)
      return true;
  return false;
}

static Wire random_input(Circuit *circuit, Gate gate) {
  return gate_input(&circuit->graph, gate, random_below(&circuit->random, gate.count));
}

/* Pushes the wires of `gate` that `other` also reads, or else those that it does not. */
static void push_where(Graph *graph, Gate gate, Gate other, bool read) {
  for (size_t i = 0; i < gate.count; i++)
    if (reads(graph, other, gate_input(graph, gate, i)) == read)
      graph_push(graph, gate_input(graph, gate, i));
}

static Wire and_without(Graph *graph, Gate gate, Wire left_out) {
  size_t mark = graph->stack.count;
  for (size_t i = 0; i < gate.count; i++)
    if (gate_input(graph, gate, i) != left_out)
      graph_push(graph, gate_input(graph, gate, i));
  return graph_pop_and(graph, mark);
}

static bool is_term_with(const Graph *graph, Wire wire, Wire factor) {
  return is_conjunction(graph, wire_not(wire)) && reads(graph, gate_at(graph, wire), factor);
}

/* The gate is the negation of ab + ac + d, and becomes that of a(b + c) + d. */
static Wire factor_out(Graph *graph, Gate gate, Wire factor) {
  size_t mark = graph->stack.count;
  for (size_t i = 0; i < gate.count; i++)
    if (!is_term_with(graph, gate_input(graph, gate, i), factor))
      graph_push(graph, gate_input(graph, gate, i));
  size_t inner = graph->stack.count;
  for (size_t i = 0; i < gate.count; i++) {
    Wire wire = gate_input(graph, gate, i);
    if (is_term_with(graph, wire, factor))
      graph_push(graph, wire_not(and_without(graph, gate_at(graph, wire), factor)));
  }
  graph_push(graph, wire_not(graph_and(graph, factor, wire_not(graph_pop_and(graph, inner)))));
  return graph_pop_and(graph, mark);
}

/* a(b + c) becomes ab + ac. */
static Wire distribute(Graph *graph, Gate gate, Wire disjunction) {
  Gate choices = gate_at(graph, disjunction);
  size_t mark = graph->stack.count;
  for (size_t c = 0; c < choices.count; c++) {
    size_t term = graph->stack.count;
    for (size_t i = 0; i < gate.count; i++) {
      Wire wire = gate_input(graph, gate, i);
      graph_push(graph, wire == disjunction ? wire_not(gate_input(graph, choices, c)) : wire);
    }
    graph_push(graph, wire_not(graph_pop_and(graph, term)));
  }
  return wire_not(graph_pop_and(graph, mark));
}

static Wire with_common_part(Graph *graph, Gate gate, Gate other) {
  size_t mark = graph->stack.count;
  push_where(graph, gate, other, true);
  graph_push(graph, graph_pop_and(graph, mark));
  push_where(graph, gate, other, false);
  return graph_pop_and(graph, mark);
}

/* Finds another and that reads two of this one's wires, and gives both a gate for what they share.
 * The first half only costs more, so the two are tried as one edit. */
static bool try_sharing(Circuit *circuit, Wire wire, double allowance) {
  Graph *graph = &circuit->graph;
  Gate gate = gate_at(graph, wire);
  Wire a = random_input(circuit, gate), b = random_input(circuit, gate);
  size_t from = random_below(&circuit->random, circuit->gates);
  circuit->work += graph->wires.count;
  for (size_t i = 0; a != b && i < circuit->gates; i++) {
    Wire partner = wire_to(graph->first_gate + (from + i) % circuit->gates);
    Gate other = gate_at(graph, partner);
    if (partner == wire || other.accepts || !reads(graph, other, a) || !reads(graph, other, b))
      continue;
    Edit edits[] = {{{wire, EVERY_READER}, with_common_part(graph, gate, other)},
                    {{partner, EVERY_READER}, with_common_part(graph, other, gate)}};
    return circuit_try(circuit, edits, 2, allowance);
  }
  return false;
}

bool try_rewrite(Circuit *circuit, double allowance) {
  Graph *graph = &circuit->graph;
  Wire wire = wire_to(graph->first_gate + random_below(&circuit->random, circuit->gates));
  circuit->work += 30;
  if (!circuit->gates || !is_conjunction(graph, wire))
    return false;
  Gate gate = gate_at(graph, wire);
  Wire input = random_input(circuit, gate);
  if (!is_conjunction(graph, wire_not(input)) || chance(circuit, 0.3))
    return try_sharing(circuit, wire, allowance);
  Edit edit = {{wire, EVERY_READER}, wire};
  edit.wire = chance(circuit, 0.2)
                  ? distribute(graph, gate, input)
                  : factor_out(graph, gate, random_input(circuit, gate_at(graph, input)));
  return circuit_try(circuit, &edit, 1, allowance);
}
