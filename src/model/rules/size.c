/* What a graph costs: bits to name each thing that it reads, and bits for each printed literal.
 *
 * An and prints as one rule, and its negation as a rule for each wire, into which a private and is
 * folded. A private gate is printed with the sign that it is read with, and a shared one with the
 * shorter. A choice of single conditions stands in the body that reads it. A size includes the
 * rules of the private gates below it. */
#include "model/rules/circuit.h"

#include <math.h>

static const double CHANGE_BITS = 2;
static const double POLISHED_LITERAL_BITS = 5;
/* Where a long body may not be split, so that no errors can pay for it. */
static const float FORBIDDEN = 1e5F;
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

static float rule_size(PrintCosts costs, size_t conditions) {
  size_t excess = conditions > costs.most_body ? conditions - costs.most_body : 0;
  return costs.head + costs.condition * (float)conditions + costs.excess * (float)excess;
}

static GateSize measure(const Graph *graph, PrintCosts costs, Gate gate, const GateSizes *sizes) {
  /* The rules for a count have two conditions each. */
  float counting =
      gate.accepts ? count_gate_size(gate.count, gate.accepts) / 3 * rule_size(costs, 2) : 0;
  float holds = gate.accepts ? counting : rule_size(costs, gate.count), fails = counting;
  bool plain = !gate.accepts && !costs.most_body;
  for (size_t i = 0; i < gate.count; i++) {
    Wire wire = gate_input(graph, gate, i);
    bool private = is_private(graph, wire);
    bool folds = private && !gate.accepts && !gate_at(graph, wire).accepts;
    if (private) {
      holds += printed_size(graph, sizes, wire);
      fails += printed_size(graph, sizes, wire_not(wire));
    }
    plain &= !folds;
    if (folds && !wire_negated(wire))
      holds -= costs.head + costs.condition;
    else if (folds && sizes->items[gate_index(graph, wire)].plain)
      holds -= costs.head * (float)gate_at(graph, wire).count + costs.condition;
    if (!folds && !gate.accepts)
      fails += costs.head + costs.condition;
  }
  return (GateSize){{holds, fails}, plain};
}

void graph_measure(const Graph *graph, PrintCosts costs, GateSizes *sizes) {
  VEC_RESERVE(*sizes, graph->gates.count);
  for (size_t g = 0; g < graph->gates.count; g++)
    if (graph->uses.items[g])
      sizes->items[g] = measure(graph, costs, graph->gates.items[g], sizes);
}

/* Notes that rules read a wire: bit 0 of a gate's entry for itself, and bit 1 for its negation. */
static void note_sign(const Graph *graph, uint8_t *signs, Wire wire) {
  if (is_gate(graph, wire))
    signs[gate_index(graph, wire)] |= 1 << wire_negated(wire);
}

bool *graph_choose_signs(const Graph *graph, const GateSizes *sizes, const Numbers *fixed) {
  enum { AS_IT_IS = 1, NEGATED = 2 };
  bool *negated = NEW(bool, graph->gates.count);
  uint8_t *read = NEW(uint8_t, graph->gates.count), *forced = NEW(uint8_t, graph->gates.count);
  VEC_EACH (output, graph->outputs)
    note_sign(graph, read, *output);
  VEC_EACH (wire, *fixed)
    note_sign(graph, forced, *wire);
  for (size_t g = graph->gates.count; g--;) {
    Gate gate = graph->gates.items[g];
    const float *size = sizes->items[g].by_sign;
    uint8_t signs = forced[g] ? forced[g] : read[g];
    negated[g] = signs == (AS_IT_IS | NEGATED) ? size[1] < size[0] : signs == NEGATED;
    for (size_t i = 0; signs && i < gate.count; i++)
      note_sign(graph, read, gate_input(graph, gate, i) ^ negated[g]);
  }
  free(read);
  free(forced);
  return negated;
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

static float shorter_size(const Graph *graph, const GateSizes *sizes, Wire wire) {
  return MIN(printed_size(graph, sizes, wire), printed_size(graph, sizes, wire_not(wire)));
}

/* Of all the rules, once the uses are counted. */
static double total_size(const Graph *graph, const Numbers *outputs, const OutputGoal *goals,
                         PrintCosts costs, GateSizes *sizes) {
  graph_measure(graph, costs, sizes);
  double size = 0;
  for (size_t o = 0; o < outputs->count; o++) {
    Wire output = outputs->items[o];
    if (is_private(graph, output))
      size += (goals[o].either_sign ? shorter_size : printed_size)(graph, sizes, output);
    else if (wire_node(output))
      size += costs.condition + (is_gate(graph, output) ? 0 : costs.head);
  }
  for (size_t g = 0; g < graph->gates.count; g++)
    if (graph->uses.items[g] > 1)
      size += shorter_size(graph, sizes, wire_to(graph->first_gate + g));
  return size;
}

/* A body that is too long is split with concepts, each of which adds a head and a condition. */
static PrintCosts bounded_costs(const Problem *problem, float condition) {
  uint32_t most = problem->bounds.body;
  float excess = !most                        ? 0
                 : most == 1 || problem->flat ? FORBIDDEN
                                              : (1 + condition) / (float)(most - 1);
  return (PrintCosts){1, condition, excess, most};
}

SizeBounds graph_size(Graph *graph, const Numbers *outputs, const OutputGoal *goals,
                      const Problem *problem, GateSizes *sizes) {
  graph_count_uses(graph, outputs);
  SizeBounds size = {.literals =
                         total_size(graph, outputs, goals, bounded_costs(problem, 1), sizes)};
  if (isfinite(problem->bounds.rules))
    size.rules = total_size(graph, outputs, goals, bounded_costs(problem, 0), sizes);
  return size;
}

double graph_bits(Graph *graph, const Numbers *outputs, const OutputGoal *goals,
                  const Problem *problem, GateSizes *sizes) {
  SizeBounds size = graph_size(graph, outputs, goals, problem, sizes);
  const Signal *signals = problem->signals.items;
  double bits = problem->excess_bits * size_excess(size, problem->bounds);
  VEC_EACH (output, *outputs) {
    if (problem->flat && !is_flat(graph, *output, true))
      return INFINITY;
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
    if (uses > 1)
      bits += REUSE_BITS * (uses - 1);
  }
  return bits + (problem->polishing ? POLISHED_LITERAL_BITS : LITERAL_BITS) * size.literals;
}

bool graph_shorter_negated(Graph *graph, size_t output) {
  GateSizes sizes = {0};
  Wire wire = graph->outputs.items[output];
  graph_count_uses(graph, &graph->outputs);
  graph_measure(graph, COUNTING_LITERALS, &sizes);
  bool shorter = is_gate(graph, wire) &&
                 printed_size(graph, &sizes, wire_not(wire)) < printed_size(graph, &sizes, wire);
  VEC_FREE(sizes);
  return shorter;
}
