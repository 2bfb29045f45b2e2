/* What a graph costs: bits to name each thing that it reads, and bits for each printed literal.
 *
 * An and prints as one rule (its body and a head), or its negation as a rule for each wire, into
 * which a private and is folded. Whichever is shorter is its definition. A size includes the
 * definitions of the private gates below it. */
#include "model/rules/circuit.h"

#include <math.h>

static const double CHANGE_BITS = 2;
static const double POLISHED_LITERAL_BITS = 5;
/* The rules for a count are long but leave little to choose, so past three literals for each wire
 * they are charged at this rate. */
static const double REGULAR_RATE = 0.4;

/* The partial counts that graph_expand_counts() makes are the distinct windows of `accepts`. */
static float expanded_size(size_t count, uint32_t accepts) {
  float size = 0;
  for (size_t width = 2; width <= count; width++) {
    uint32_t counts = (2U << width) - 1, seen[MOST_COUNTED + 1];
    for (size_t shift = 0; shift + width <= count; shift++) {
      uint32_t window = (accepts >> shift & 1 ? ~accepts : accepts) >> shift & counts;
      uint32_t with = window >> 1, without = window & counts >> 1;
      bool fresh = window != 0;
      seen[shift] = window;
      for (size_t earlier = 0; earlier < shift; earlier++)
        fresh &= seen[earlier] != window;
      if (fresh)
        size += !without || with == counts >> 1 ? 3.0F : without & ~with ? 6.0F : 5.0F;
    }
  }
  return size;
}

static float count_gate_size(size_t count, uint32_t accepts) {
  static _Thread_local struct {
    uint32_t key;
    float size;
  } cache[256];
  uint32_t key = accepts << 4 | (uint32_t)count, slot = (uint32_t)(hash_step(0, key) >> 56);
  if (cache[slot].key != key) {
    double size = expanded_size(count, accepts), plain = fmin(size, 3 * (double)count);
    cache[slot].size = (float)(plain + REGULAR_RATE * (size - plain));
  }
  cache[slot].key = key;
  return cache[slot].size;
}

static GateSize measure(const Graph *graph, Gate gate, const GateSize *sizes) {
  GateSize size = {0};
  for (size_t i = 0; i < gate.count; i++) {
    Wire wire = gate_input(graph, gate, i);
    GateSize below = is_private(graph, wire) ? sizes[gate_index(graph, wire)] : (GateSize){0};
    bool merges = below.body > 0 && !gate.accepts && !gate_at(graph, wire).accepts;
    float named = 1 + below.definition;
    size.body += merges && !wire_negated(wire) ? below.body : named;
    size.disjunction += !merges              ? 1 + named
                        : wire_negated(wire) ? 1 + MIN(named, below.body)
                                             : below.disjunction;
  }
  size.definition = gate.accepts
                        ? size.body - (float)gate.count + count_gate_size(gate.count, gate.accepts)
                        : MIN(1 + size.body, size.disjunction);
  return size;
}

void graph_measure(const Graph *graph, GateSizes *sizes) {
  VEC_RESERVE(*sizes, graph->gates.count);
  for (size_t g = 0; g < graph->gates.count; g++)
    if (graph->uses.items[g])
      sizes->items[g] = measure(graph, graph->gates.items[g], sizes->items);
}

/* Each change of verdict along the counts must be placed, unless every count is one: parity. */
static double pattern_bits(size_t count, uint32_t accepts) {
  size_t changes = count_bits((accepts ^ accepts >> 1) & low_bits(count));
  return CHANGE_BITS * (double)(changes == count ? 1 : changes);
}

double count_gate_bits(size_t count, uint32_t accepts) {
  return pattern_bits(count, accepts) + LITERAL_BITS * count_gate_size(count, accepts);
}

double wire_bits(const Problem *problem, Wire wire) {
  return wire_node(wire) < problem->signals.count ? problem->signals.items[wire_node(wire)].bits
                                                  : REUSE_BITS;
}

static bool is_flat(const Graph *graph, Wire wire, bool top) {
  if (!is_gate(graph, wire))
    return true;
  Gate gate = gate_at(graph, wire);
  bool flat = !gate.accepts && (top || !wire_negated(wire)), disjunction = wire_negated(wire);
  for (size_t i = 0; flat && i < gate.count; i++)
    flat = is_flat(graph, gate_input(graph, gate, i) ^ disjunction, disjunction);
  return flat;
}

double graph_bits(Graph *graph, const Numbers *outputs, const Problem *problem, GateSizes *sizes) {
  graph_count_uses(graph, outputs);
  graph_measure(graph, sizes);
  const Signal *signals = problem->signals.items;
  double bits = 0, printed = 0;
  VEC_EACH (output, *outputs) {
    if (problem->flat && !is_flat(graph, *output, true))
      return INFINITY;
    if (is_private(graph, *output))
      printed += sizes->items[gate_index(graph, *output)].definition;
    else if (wire_node(*output))
      printed += is_gate(graph, *output) ? 1 : 2;
    bits += is_gate(graph, *output) ? 0 : signals[wire_node(*output)].bits;
  }
  for (size_t g = 0; g < graph->gates.count; g++) {
    Gate gate = graph->gates.items[g];
    uint32_t uses = graph->uses.items[g];
    for (size_t i = 0; uses && i < gate.count; i++) {
      Wire wire = gate_input(graph, gate, i);
      bits += is_gate(graph, wire) ? 0 : signals[wire_node(wire)].bits;
    }
    if (uses && gate.accepts)
      bits += pattern_bits(gate.count, gate.accepts);
    if (uses > 1) {
      printed += sizes->items[g].definition;
      bits += REUSE_BITS * (uses - 1);
    }
  }
  return bits + (problem->polishing ? POLISHED_LITERAL_BITS : LITERAL_BITS) * printed;
}
