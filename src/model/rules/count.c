/* Grows a counting gate. The rows that matter are sorted into levels by how many of its wires hold;
 * the next wire is the one that leaves the levels purest, and each level takes its majority. */
#include "model/rules/circuit.h"

#include <math.h>

enum { FIRST_LEVEL_SET = 4, LEVELS = MOST_COUNTED + 1, WIRES_ADDED = 5 };

typedef struct {
  Circuit *circuit;
  size_t count;
  Wire wires[MOST_COUNTED];
  double bits;
  /* For the rows that want false and those that want true: each level, and its size. */
  Word **levels[2];
  double sizes[2][LEVELS];
} CountingGate;

static void add_wire(CountingGate *counter, Wire wire) {
  Circuit *circuit = counter->circuit;
  Word *rows = circuit->scratch[0], *risen = circuit->scratch[1];
  circuit_wire_rows(circuit, wire, rows);
  counter->wires[counter->count++] = wire;
  counter->bits += wire_bits(circuit->problem, wire);
  for (size_t side = 0; side < 2; side++) {
    Word **levels = counter->levels[side];
    memset(levels[counter->count], 0, circuit->words * sizeof(Word));
    for (size_t level = counter->count; level--;) {
      bitset_and(risen, levels[level], rows, circuit->words);
      bitset_or(levels[level + 1], levels[level + 1], risen, circuit->words);
      bitset_minus(levels[level], levels[level], rows, circuit->words);
      circuit->work += 12 + circuit->words / 3;
    }
    for (size_t level = 0; level <= counter->count; level++)
      counter->sizes[side][level] = (double)circuit_count(circuit, levels[level], levels[level]);
  }
}

/* Gini impurity once the `rising` rows of each level have gone up one, or else the others have. */
static double impurity(const CountingGate *counter, double rising[2][LEVELS], bool others) {
  double total = 0, carried[2] = {0};
  for (size_t level = 0; level <= counter->count + 1; level++) {
    double size[2];
    for (size_t side = 0; side < 2; side++) {
      double here = counter->sizes[side][level];
      double up = others ? here - rising[side][level] : rising[side][level];
      size[side] = here - up + carried[side];
      carried[side] = up;
    }
    total += (size[0] * size[1] + 0.5 * (size[0] + size[1])) / (size[0] + size[1] + 2);
  }
  return total;
}

static bool is_counted(const CountingGate *counter, Wire wire) {
  for (size_t i = 0; i < counter->count; i++)
    if (wire_node(counter->wires[i]) == wire_node(wire))
      return true;
  return false;
}

static Wire purest_wire(CountingGate *counter) {
  Circuit *circuit = counter->circuit;
  Wire best = WIRE_TRUE;
  double least = INFINITY, rising[2][LEVELS] = {0};
  VEC_EACH (candidate, circuit->candidates) {
    if (is_counted(counter, *candidate))
      continue;
    const Word *rows = circuit_node_rows(circuit, *candidate);
    for (size_t side = 0; side < 2; side++)
      for (size_t level = 0; level <= counter->count; level++)
        rising[side][level] = (double)circuit_count(circuit, rows, counter->levels[side][level]);
    for (Wire negated = 0; negated < 2; negated++) {
      double impure = impurity(counter, rising, negated);
      best = impure < least ? *candidate ^ negated : best;
      least = fmin(least, impure);
    }
    circuit->work += 6 * counter->count + 10;
  }
  return best;
}

/* Returns the cost in bits. A level with no majority follows the one below. */
static double take_majorities(const CountingGate *counter, uint32_t *accepts) {
  double errors = 0;
  bool accept = false, decided = false;
  *accepts = 0;
  for (size_t level = 0; level <= counter->count; level++) {
    double against = counter->sizes[0][level], favouring = counter->sizes[1][level];
    accept = favouring == against ? accept : favouring > against;
    *accepts |= (uint32_t)(decided ? (Word)accept << level : accept * low_bits(level + 1));
    decided |= favouring != against;
    errors += fmin(against, favouring);
  }
  return errors * counter->circuit->error_bits + counter->bits +
         count_gate_bits(counter->count, *accepts);
}

/* From the site's own wires, less some, or else from random ones. */
static void start(CountingGate *counter) {
  Circuit *circuit = counter->circuit;
  Wire wire = circuit->site.wire;
  if (is_gate(&circuit->graph, wire) && chance(circuit, 0.7)) {
    Gate gate = gate_at(&circuit->graph, wire);
    for (size_t i = 0; i < gate.count && counter->count < MOST_COUNTED - 1; i++)
      if (!chance(circuit, 1.0 / gate.count))
        add_wire(counter, gate_input(&circuit->graph, gate, i));
    return;
  }
  for (size_t left = random_below(&circuit->random, 3); left; left--) {
    wire = circuit->candidates.items[random_below(&circuit->random, circuit->candidates.count)];
    if (!is_counted(counter, wire))
      add_wire(counter, wire ^ chance(circuit, 0.5));
  }
}

Wire fit_count(Circuit *circuit) {
  Word **sets = circuit->scratch + FIRST_LEVEL_SET;
  CountingGate counter = {.circuit = circuit, .levels = {sets, sets + LEVELS}};
  for (size_t side = 0; side < 2; side++) {
    const Word *wanting = side ? circuit->want_true : circuit->want_false;
    memcpy(counter.levels[side][0], wanting, circuit->words * sizeof(Word));
    counter.sizes[side][0] = (double)circuit_count(circuit, wanting, wanting);
  }
  start(&counter);
  uint32_t accepts, best_accepts;
  size_t best_count = counter.count;
  double least = take_majorities(&counter, &best_accepts);
  for (size_t added = 0; added < WIRES_ADDED && counter.count < MOST_COUNTED - 1; added++) {
    Wire wire = purest_wire(&counter);
    if (wire == WIRE_TRUE)
      break;
    add_wire(&counter, wire);
    double cost = take_majorities(&counter, &accepts);
    best_count = cost < least ? counter.count : best_count;
    best_accepts = cost < least ? accepts : best_accepts;
    least = fmin(least, cost);
  }
  for (size_t i = 0; i < best_count; i++)
    graph_push(&circuit->graph, counter.wires[i]);
  return graph_pop_count(&circuit->graph, circuit->graph.stack.count - best_count, best_accepts);
}
