/* One annealing chain: a graph, the rows on which each of its gates holds, and what it costs.
 *
 * The cost is a description length in bits: that of the graph, plus that of its errors. */
#ifndef LAKATOS_MODEL_RULES_CIRCUIT_H
#define LAKATOS_MODEL_RULES_CIRCUIT_H

#include "base/hash.h"
#include "model/rules/problem.h"

/* Beyond what it takes to name their inputs: a printed literal, and a further use of a gate. */
static const double LITERAL_BITS = 1.5;
static const double REUSE_BITS = 6;

enum { SCRATCH_SETS = 10 + 2 * (MOST_COUNTED + 1) };

typedef struct {
  const Problem *problem;
  const OutputGoal *goals; /* one for each output */
  size_t words;
  CountKernel count_and;
  Random random;
  double temperature;
  uint64_t work; /* steps so far, each about a nanosecond */

  Graph graph, spare;
  size_t gates; /* how many belong to the current graph; the rest are a proposal's */
  Numbers errors;
  double loss, cost; /* the bits of the errors, and those with the graph's */

  Word *values; /* for the first `simulated` gates */
  size_t simulated, capacity;
  GateSizes sizes;
  Numbers proposed; /* outputs */

  /* What back-propagation says of one site. */
  Site site;
  Word *want_true, *want_false;
  double error_bits; /* what one more error there costs */
  Numbers usable;    /* the gates that do not depend on it */

  Numbers candidates;
  Word *scratch[SCRATCH_SETS];
} Circuit;

/* circuit.c */
void circuit_init(Circuit *circuit, const Problem *problem, const OutputGoal *goals, Graph *start);
void circuit_free(Circuit *circuit);
/* The rows of a wire's node; they move when gates are added and simulated. */
const Word *circuit_node_rows(Circuit *circuit, Wire wire);
void circuit_wire_rows(Circuit *circuit, Wire wire, Word *rows);
static inline size_t circuit_count(Circuit *circuit, const Word *a, const Word *b) {
  circuit->work += 3 + circuit->words / 4;
  return circuit->count_and(a, b, circuit->words);
}
/* Finds the rows on which the site's value matters, and the value that each wants. */
void circuit_focus(Circuit *circuit, Site site);
/* Makes the edits if that raises the cost by less than `allowance`. */
bool circuit_try(Circuit *circuit, const Edit *edits, size_t count, double allowance);

/* size.c */
/* The bits that describe the part of the graph that these outputs need. */
double graph_bits(Graph *graph, const Numbers *outputs, const OutputGoal *goals,
                  const Problem *problem, GateSizes *sizes);
/* About what that part prints as. The rules are counted only if they are bounded. */
SizeBounds graph_size(Graph *graph, const Numbers *outputs, const OutputGoal *goals,
                      const Problem *problem, GateSizes *sizes);
double count_gate_bits(size_t count, uint32_t accepts);
double wire_bits(const Problem *problem, Wire wire);

/* fit_wire.c: each returns a wire that is true on much of `yes` and little of `no`. */
void draw_candidates(Circuit *circuit);
/* SIZE_MAX if the set is empty. */
size_t random_member(Circuit *circuit, const Word *set);
Wire fit_signal(Circuit *circuit, const Word *yes, const Word *no, Wire excluded);
Wire fit_threshold(Circuit *circuit, const Word *yes, const Word *no, Wire near, Wire excluded);
Wire fit_conjunction(Circuit *circuit, const Word *yes, const Word *no);
/* count.c and parity.c: these fit what the site wants. */
Wire fit_count(Circuit *circuit);
Wire fit_parity(Circuit *circuit);

/* factoring.c: edits that keep the function, and may shrink the graph. */
bool try_rewrite(Circuit *circuit, double allowance);

/* moves.c */
/* Anneals for so much work, and keeps in `best` any graph that costs less than `*best_cost`. */
void anneal(Run *run, Circuit *circuit, uint64_t work, Graph *best, double *best_cost);
static inline bool chance(Circuit *circuit, double probability) {
  return random_fraction(&circuit->random) < probability;
}

#endif
