/* Simulated annealing whose move is discrete back-propagation: pick a site, find what it should
 * have been on the rows where it matters, and fit a replacement to those rows. */
#include "model/rules/circuit.h"

#include <math.h>

enum { PROPOSALS_PER_SITE = 4 };
/* Counts and parities are costly to fit, so they are proposed seldom. */
static const double WIDE_GATE_CHANCE = 0.02;
static const double NEW_RULE_CHANCE = 0.15;
/* The temperatures of a chain, in bits. */
static const double HOTTEST = 4;
static const double COLDEST = 1.2;

static Site random_site(Circuit *circuit) {
  const Graph *graph = &circuit->graph;
  size_t gate = random_below(&circuit->random, circuit->gates + graph->outputs.count);
  Site site = {.reader = gate < circuit->gates ? (int)gate : OUTPUT_READER};
  if (gate >= circuit->gates)
    site.wire = graph->outputs.items[gate - circuit->gates];
  else if (chance(circuit, 0.3))
    return (Site){wire_to(graph->first_gate + gate), EVERY_READER};
  else
    site.wire = gate_input(graph, graph->gates.items[gate],
                           random_below(&circuit->random, graph->gates.items[gate].count));
  return site;
}

typedef enum { JOIN_AND, JOIN_OR, JOIN_XOR } Connective;

/* A replacement with a hole in it: kept and (base JOIN hole), perhaps negated. */
typedef struct {
  Wire kept, base;
  Connective join;
  bool negated;
} Template;

static Wire fill(Graph *graph, Template template, Wire hole) {
  static Wire (*const JOINS[])(Graph *, Wire, Wire) = {graph_and, graph_or, graph_xor};
  return graph_and(graph, template.kept, JOINS[template.join](graph, template.base, hole)) ^
         template.negated;
}

/* Divides the wires of an and at random between `kept` and `base`, and may drop some. */
static void split_gate(Circuit *circuit, Template *template, bool drop) {
  Graph *graph = &circuit->graph;
  Gate gate = gate_at(graph, circuit->site.wire);
  uint64_t dice = random_next(&circuit->random);
  Wire *parts[] = {&template->kept, &template->base};
  for (size_t part = 0; part < 2 - (size_t)drop; part++) {
    size_t mark = graph->stack.count;
    for (size_t i = 0; i < gate.count; i++)
      if ((dice >> (i % 64) & 1) == part)
        graph_push(graph, gate_input(graph, gate, i));
    *parts[part] = graph_pop_and(graph, mark);
  }
  template->negated = wire_negated(circuit->site.wire);
}

static Connective random_join(Circuit *circuit) {
  return !circuit->problem->flat && chance(circuit, 0.1) ? JOIN_XOR
         : chance(circuit, 0.5)                          ? JOIN_AND
                                                         : JOIN_OR;
}

static Template random_template(Circuit *circuit) {
  Template template = {WIRE_TRUE, WIRE_TRUE, JOIN_AND, false};
  Wire wire = circuit->site.wire;
  double dice = random_fraction(&circuit->random);
  if (dice < 0.2)
    return template;
  if (dice < 0.45 && is_conjunction(&circuit->graph, wire_to(wire_node(wire)))) {
    bool drop = chance(circuit, 0.6);
    split_gate(circuit, &template, drop);
    template.join = drop ? JOIN_AND : JOIN_OR;
    return template;
  }
  template.join = random_join(circuit);
  template.base = wire;
  if (dice > 0.85) {
    size_t drawn = random_below(&circuit->random, circuit->candidates.count);
    template.base = circuit->candidates.items[drawn] ^ chance(circuit, 0.5);
  }
  return template;
}

/* The hole matters where filling it with true and with false differ. */
VECTOR_KERNEL static void pass_wants_to_hole(Circuit *circuit, Template template,
                                             Word *restrict yes, Word *restrict no) {
  circuit_wire_rows(circuit, template.kept, yes);
  circuit_wire_rows(circuit, template.base, no);
  const Word *want_true = template.negated ? circuit->want_false : circuit->want_true;
  const Word *want_false = template.negated ? circuit->want_true : circuit->want_false;
  Word where_base = template.join == JOIN_OR ? 0 : ~(Word)0;
  Word where_not_base = template.join == JOIN_AND ? 0 : ~(Word)0;
  Word inverts = template.join == JOIN_XOR ? ~(Word)0 : 0;
  for (size_t w = 0, words = circuit->words; w < words; w++) {
    Word open = yes[w] & ((no[w] & where_base) | (~no[w] & where_not_base));
    Word swapped = (want_true[w] ^ want_false[w]) & no[w] & inverts;
    yes[w] = open & (want_true[w] ^ swapped);
    no[w] = open & (want_false[w] ^ swapped);
  }
  circuit->work += 20 + circuit->words / 2;
}

static Wire propose_from_template(Circuit *circuit) {
  Template template = random_template(circuit);
  Word *yes = circuit->scratch[0], *no = circuit->scratch[1];
  pass_wants_to_hole(circuit, template, yes, no);
  Wire hole;
  if (!chance(circuit, 0.25))
    hole = fit_signal(circuit, yes, no, circuit->site.wire);
  else if (chance(circuit, template.join == JOIN_AND ? 0.2 : 0.8))
    hole = fit_conjunction(circuit, yes, no);
  else
    hole = wire_not(fit_conjunction(circuit, no, yes));
  return fill(&circuit->graph, template, hole);
}

static Wire propose(Circuit *circuit) {
  Wire wire = circuit->site.wire;
  const Graph *graph = &circuit->graph;
  const Problem *problem = circuit->problem;
  double dice = random_fraction(&circuit->random);
  if (dice < 0.1 || !problem->groups.count)
    return circuit_count(circuit, circuit->want_true, circuit->want_true) >
                   circuit_count(circuit, circuit->want_false, circuit->want_false)
               ? WIRE_TRUE
               : WIRE_FALSE;
  if (dice < 0.15 && is_gate(graph, wire)) {
    Gate gate = gate_at(graph, wire);
    return gate_input(graph, gate, random_below(&circuit->random, gate.count)) ^ wire_negated(wire);
  }
  if (dice < 0.25 && !is_gate(graph, wire) &&
      problem->groups.items[problem->signals.items[wire_node(wire)].group].ordered)
    return fit_threshold(circuit, circuit->want_true, circuit->want_false, wire, wire);
  draw_candidates(circuit);
  if (dice > 1 - WIDE_GATE_CHANCE && !problem->flat)
    return chance(circuit, 0.3) ? fit_parity(circuit) : fit_count(circuit);
  return propose_from_template(circuit);
}

static double random_allowance(Circuit *circuit) {
  return -circuit->temperature * log2(1 - random_fraction(&circuit->random));
}

/* The covering step of a flat rule learner: one more rule for an output. */
static void try_new_rule(Circuit *circuit) {
  const Numbers *outputs = &circuit->graph.outputs;
  Site site = {outputs->items[random_below(&circuit->random, outputs->count)], OUTPUT_READER};
  Template template = {WIRE_TRUE, site.wire, JOIN_OR, false};
  circuit_focus(circuit, site);
  draw_candidates(circuit);
  pass_wants_to_hole(circuit, template, circuit->scratch[0], circuit->scratch[1]);
  Wire rule = fit_conjunction(circuit, circuit->scratch[0], circuit->scratch[1]);
  circuit_try(circuit, &(Edit){site, fill(&circuit->graph, template, rule)}, 1,
              random_allowance(circuit));
}

static void step(Circuit *circuit) {
  const Problem *problem = circuit->problem;
  if (problem->groups.count && chance(circuit, problem->flat ? 0.5 : NEW_RULE_CHANCE))
    try_new_rule(circuit);
  if (!problem->flat && chance(circuit, 0.5) && try_rewrite(circuit, random_allowance(circuit)))
    return;
  circuit_focus(circuit, random_site(circuit));
  for (size_t i = 0; i < PROPOSALS_PER_SITE; i++) {
    Edit edit = {circuit->site, propose(circuit)};
    if (circuit_try(circuit, &edit, 1, random_allowance(circuit)))
      return;
  }
}

void anneal(Run *run, Circuit *circuit, uint64_t work, Graph *best, double *best_cost) {
  for (;;) {
    if (circuit->cost < *best_cost) {
      graph_copy(best, &circuit->graph);
      *best_cost = circuit->cost;
    }
    if (circuit->work >= work || run_stopped(run))
      return;
    circuit->temperature = HOTTEST * pow(COLDEST / HOTTEST, (double)circuit->work / (double)work);
    step(circuit);
  }
}
