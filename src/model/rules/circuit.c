#include "model/rules/circuit.h"

#include <math.h>

enum { PLANES = 4, SETS_ALIGNMENT = 64 };
/* Errors beyond about this many bits count for less and less. Otherwise a long, noisy table would
 * buy hundreds of literals for a fraction of a point of accuracy. */
static const double NOISE_BITS = 1000;
/* With fewer rows than this, no rule would pay for itself, so errors count for more. */
static const double FEW_ROWS = 24;

typedef Word Vector __attribute__((vector_size(32), may_alias, aligned(8)));
enum { VECTOR_WORDS = sizeof(Vector) / sizeof(Word) };

static Word negation_mask(Wire wire) { return wire_negated(wire) ? ~(Word)0 : 0; }

static inline Word *stored_rows(const Circuit *circuit, Wire wire) {
  return is_gate(&circuit->graph, wire)
             ? circuit->values + gate_index(&circuit->graph, wire) * circuit->words
             : circuit->problem->signals.items[wire_node(wire)].rows;
}

VECTOR_KERNEL static void simulate_and(const Circuit *circuit, Gate gate, Vector *result) {
  size_t vectors = circuit->words / VECTOR_WORDS;
  /* Two wires a pass; an odd one out is paired with itself. */
  for (size_t i = 0; i < gate.count; i += 2) {
    Wire first = gate_input(&circuit->graph, gate, i);
    Wire second = gate_input(&circuit->graph, gate, MIN(i + 1, gate.count - 1));
    const Vector *a = (Vector *)stored_rows(circuit, first),
                 *b = (Vector *)stored_rows(circuit, second);
    Word flip_a = negation_mask(first), flip_b = negation_mask(second);
    for (size_t v = 0; v < vectors; v++)
      result[v] = (a[v] ^ flip_a) & (b[v] ^ flip_b) & (i ? result[v] : ~(Vector){0});
  }
}

/* Adds the wires in binary, a plane for each digit, and then looks the sum up. */
VECTOR_KERNEL static void simulate_count(const Circuit *circuit, Gate gate, Vector *result) {
  const Vector *inputs[MOST_COUNTED];
  const Wire *wires = circuit->graph.wires.items + gate.first;
  for (size_t i = 0; i < gate.count; i++)
    inputs[i] = (Vector *)stored_rows(circuit, wires[i]);
  for (size_t v = 0; v < circuit->words / VECTOR_WORDS; v++) {
    Vector planes[PLANES] = {0}, accepted = {0};
    for (size_t i = 0; i < gate.count; i++) {
      Vector carry = inputs[i][v] ^ negation_mask(wires[i]);
      for (size_t p = 0; p < PLANES; p++) {
        planes[p] ^= carry;
        carry &= ~planes[p];
      }
    }
    EACH_BIT (sum, gate.accepts) {
      Vector equal = ~(Vector){0};
      for (size_t p = 0; p < PLANES; p++)
        equal &= planes[p] ^ ((sum >> p & 1) - 1);
      accepted |= equal;
    }
    result[v] = accepted;
  }
}

static Word *new_sets(size_t sets, size_t words) {
  return allocated(aligned_alloc(SETS_ALIGNMENT, sets * words * sizeof(Word)));
}

static void simulate(Circuit *circuit) {
  const Graph *graph = &circuit->graph;
  if (graph->gates.count > circuit->capacity) {
    Word *values = new_sets(circuit->capacity = 2 * graph->gates.count, circuit->words);
    if (circuit->simulated)
      memcpy(values, circuit->values, circuit->simulated * circuit->words * sizeof *values);
    free(circuit->values);
    circuit->values = values;
  }
  assert(circuit->words % VECTOR_WORDS == 0);
  for (; circuit->simulated < graph->gates.count; circuit->simulated++) {
    Gate gate = graph->gates.items[circuit->simulated];
    Vector *result = (Vector *)(circuit->values + circuit->simulated * circuit->words);
    (gate.accepts ? simulate_count : simulate_and)(circuit, gate, result);
    circuit->work += gate.count * (2 + circuit->words / (gate.accepts ? 4 : 16));
  }
}

const Word *circuit_node_rows(Circuit *circuit, Wire wire) {
  if (wire_node(wire) >= circuit->graph.first_gate + circuit->simulated)
    simulate(circuit);
  return stored_rows(circuit, wire);
}

VECTOR_KERNEL void circuit_wire_rows(Circuit *circuit, Wire wire, Word *restrict rows) {
  const Word *node = circuit_node_rows(circuit, wire);
  Word flip = negation_mask(wire);
  for (size_t w = 0, words = circuit->words; w < words; w++)
    rows[w] = node[w] ^ flip;
}

/* Forgets the gates of a proposal. */
static void circuit_retract(Circuit *circuit) {
  graph_truncate(&circuit->graph, circuit->gates);
  circuit->simulated = MIN(circuit->simulated, circuit->gates);
}

static uint32_t count_errors(Circuit *circuit, const OutputGoal *goal, Wire output) {
  const Word *rows = circuit_node_rows(circuit, output);
  size_t errors = circuit_count(circuit, goal->wanted, goal->wanted) +
                  circuit_count(circuit, rows, goal->judged) -
                  2 * circuit_count(circuit, rows, goal->wanted);
  return (uint32_t)(wire_negated(output) ? goal->count - errors : errors);
}

/* The bits that say which rows are wrong. Past a third of the rows it goes on in a straight line,
 * where the entropy would level off and fall. */
static double error_bits(const OutputGoal *goal, double errors) {
  errors /= goal->copies;
  double rows = (double)goal->count / goal->copies, wrong = fmin(errors, rows / 3);
  if (wrong <= 0)
    return 0;
  double bits =
      wrong * log2(rows / wrong) + (rows - wrong) * log2(rows / (rows - wrong)) + errors - wrong;
  bits *= 1 + FEW_ROWS * FEW_ROWS / (rows * rows);
  return 2 * NOISE_BITS * (sqrt(1 + bits / NOISE_BITS) - 1);
}

static void adopt(Circuit *circuit, Graph *source) {
  Graph *graph = &circuit->graph;
  graph_copy(&circuit->spare, source);
  graph_copy(graph, &circuit->spare);
  circuit->gates = graph->gates.count;
  circuit->simulated = circuit->errors.count = 0;
  simulate(circuit);
  circuit->loss = 0;
  for (size_t o = 0; o < graph->outputs.count; o++) {
    uint32_t errors = count_errors(circuit, &circuit->goals[o], graph->outputs.items[o]);
    VEC_PUSH(circuit->errors, errors);
    circuit->loss += error_bits(&circuit->goals[o], errors);
  }
  circuit->cost = circuit->loss + graph_bits(graph, &graph->outputs, circuit->goals,
                                             circuit->problem, &circuit->sizes);
  circuit->work += 200 + 40 * graph->wires.count;
}

void circuit_init(Circuit *circuit, const Problem *problem, const OutputGoal *goals, Graph *start) {
  const CountKernel *kernels;
  size_t supported = bitset_count_kernels(&kernels);
  *circuit = (Circuit){.problem = problem, .goals = goals, .words = problem->words};
  circuit->count_and = kernels[supported - 1];
  circuit->want_true = new_sets(2 + SCRATCH_SETS, circuit->words);
  circuit->want_false = circuit->want_true + circuit->words;
  for (size_t i = 0; i < SCRATCH_SETS; i++)
    circuit->scratch[i] = circuit->want_true + (2 + i) * circuit->words;
  adopt(circuit, start);
}

void circuit_free(Circuit *circuit) {
  graph_free(&circuit->graph);
  graph_free(&circuit->spare);
  free(circuit->values);
  free(circuit->want_true);
  VEC_FREE(circuit->errors);
  VEC_FREE(circuit->sizes);
  VEC_FREE(circuit->proposed);
  VEC_FREE(circuit->usable);
  VEC_FREE(circuit->candidates);
}

/* Adds the rows on which flipping the site would break or mend one output. */
VECTOR_KERNEL static void add_effects_of_flip(Circuit *circuit, size_t output,
                                              Word *restrict breaks, Word *restrict mends) {
  Wire before = circuit->graph.outputs.items[output], after = circuit->proposed.items[output];
  const Word *flipped = circuit_node_rows(circuit, after), *now = stored_rows(circuit, before);
  const Word *judged = circuit->goals[output].judged, *wanted = circuit->goals[output].wanted;
  Word either = negation_mask(before ^ after), flip = negation_mask(before);
  for (size_t w = 0, words = circuit->words; w < words; w++) {
    Word changes = (now[w] ^ flipped[w] ^ either) & judged[w], wrong = now[w] ^ flip ^ wanted[w];
    breaks[w] |= changes & ~wrong;
    mends[w] |= changes & wrong;
  }
}

VECTOR_KERNEL static void set_wants(Circuit *circuit, Word *restrict breaks, Word *restrict mends) {
  const Word *now = stored_rows(circuit, circuit->site.wire);
  Word flip = negation_mask(circuit->site.wire);
  for (size_t w = 0, words = circuit->words; w < words; w++) {
    Word matters = breaks[w] | mends[w], wanted = now[w] ^ flip ^ ~breaks[w];
    breaks[w] = matters & wanted;
    mends[w] = matters & ~wanted;
  }
}

void circuit_focus(Circuit *circuit, Site site) {
  Graph *graph = &circuit->graph;
  circuit->site = site;
  graph_replace(graph, circuit->gates, &(Edit){site, wire_not(site.wire)}, 1, &circuit->proposed);
  memset(circuit->want_true, 0, 2 * circuit->words * sizeof(Word));
  circuit->error_bits = 0;
  for (size_t o = 0; o < graph->outputs.count; o++)
    if (circuit->proposed.items[o] != graph->outputs.items[o]) {
      const OutputGoal *goal = &circuit->goals[o];
      double errors = circuit->errors.items[o];
      add_effects_of_flip(circuit, o, circuit->want_true, circuit->want_false);
      circuit->error_bits =
          fmax(circuit->error_bits, error_bits(goal, errors + 1) - error_bits(goal, errors));
    }
  set_wants(circuit, circuit->want_true, circuit->want_false);
  circuit->usable.count = 0;
  for (size_t g = 0; g < circuit->gates; g++)
    if (graph->images.items[g] == wire_to(graph->first_gate + g))
      VEC_PUSH(circuit->usable, graph->images.items[g]);
  circuit->work += 100 + 4 * graph->wires.count + circuit->words / 2;
  circuit_retract(circuit);
}

static double proposed_cost(Circuit *circuit, double limit) {
  Graph *graph = &circuit->graph;
  double cost =
      graph_bits(graph, &circuit->proposed, circuit->goals, circuit->problem, &circuit->sizes);
  circuit->work += 100 + 10 * graph->wires.count;
  if (cost >= limit)
    return cost;
  double added = 0;
  for (size_t o = 0; o < graph->outputs.count; o++) {
    const OutputGoal *goal = &circuit->goals[o];
    if (circuit->proposed.items[o] != graph->outputs.items[o])
      added += error_bits(goal, count_errors(circuit, goal, circuit->proposed.items[o])) -
               error_bits(goal, circuit->errors.items[o]);
  }
  return circuit->problem->polishing && added > 0 ? INFINITY : cost + circuit->loss + added;
}

bool circuit_try(Circuit *circuit, const Edit *edits, size_t count, double allowance) {
  Graph *graph = &circuit->graph;
  bool accepted = count > 1 || edits->wire != edits->site.wire;
  if (accepted) {
    graph_replace(graph, circuit->gates, edits, count, &circuit->proposed);
    accepted = proposed_cost(circuit, circuit->cost + allowance) < circuit->cost + allowance;
  }
  if (accepted) {
    memcpy(graph->outputs.items, circuit->proposed.items, graph->outputs.count * sizeof(Wire));
    adopt(circuit, graph);
  }
  circuit_retract(circuit);
  return accepted;
}

void graph_output_rows(const Problem *problem, Graph *graph, Word *rows) {
  Circuit circuit;
  circuit_init(&circuit, problem, problem->goals.items, graph);
  for (size_t o = 0; o < graph->outputs.count; o++)
    circuit_wire_rows(&circuit, circuit.graph.outputs.items[o], rows + o * problem->words);
  circuit_free(&circuit);
}
