/* Proposes a wide xor by Gaussian elimination over GF(2). No part of a parity is correlated with
 * the whole, so no local move finds one. Each try uses other random rows, and so may miss the
 * noise. */
#include "model/rules/circuit.h"

/* Bit 0 is the wanted value, and the others are unknowns, of which the first is the constant. */
typedef unsigned __int128 Equation;
enum { MOST_UNKNOWNS = 127, SPARE_ROWS = 12, ROWS_CHECKED = 48, MISFITS_ALLOWED = 12 };

typedef struct {
  Circuit *circuit;
  size_t count;
  Wire wires[MOST_UNKNOWNS + 1];
  Equation pivots[MOST_UNKNOWNS + 1]; /* each has its own unknown as its highest */
} XorSystem;

/* One signal from each column, or from a random run of columns. */
static void choose_unknowns(XorSystem *system) {
  Circuit *circuit = system->circuit;
  size_t groups = circuit->problem->groups.count, first = random_below(&circuit->random, groups);
  system->count = 2;
  for (size_t i = 0; i < groups && system->count <= MOST_UNKNOWNS; i++) {
    Group group = circuit->problem->groups.items[(first + i) % groups];
    if (!group.ordered)
      system->wires[system->count++] =
          wire_to(group.first + random_below(&circuit->random, group.count));
  }
}

static Equation random_equation(XorSystem *system, const Word *matters) {
  Circuit *circuit = system->circuit;
  size_t row = random_member(circuit, matters);
  Equation equation = bitset_has(circuit->want_true, row);
  for (size_t i = 1; i < system->count; i++)
    equation |= (Equation)bitset_has(circuit_node_rows(circuit, system->wires[i]), row) << i;
  circuit->work += 4 * system->count;
  return equation;
}

static bool is_odd(Equation bits) { return count_bits((Word)bits ^ (Word)(bits >> 64)) & 1; }

/* Equations that contradict earlier ones are dropped, and free unknowns are zero. */
static Equation solve(XorSystem *system, const Word *matters) {
  for (size_t rows = 0; rows < system->count + SPARE_ROWS; rows++) {
    Equation equation = random_equation(system, matters);
    for (size_t i = system->count; --i;)
      if (equation >> i & 1) {
        system->pivots[i] = system->pivots[i] ? system->pivots[i] : equation;
        equation ^= system->pivots[i];
      }
  }
  Equation solution = 1;
  for (size_t i = 1; i < system->count; i++)
    solution |= (Equation)is_odd(system->pivots[i] & solution) << i;
  return solution;
}

Wire fit_parity(Circuit *circuit) {
  XorSystem system = {.circuit = circuit};
  Word *matters = circuit->scratch[0];
  bitset_or(matters, circuit->want_true, circuit->want_false, circuit->words);
  choose_unknowns(&system);
  if (system.count < 4 || circuit_count(circuit, matters, matters) < 2 * system.count)
    return circuit->site.wire;
  Equation solution = solve(&system, matters);
  for (size_t rows = 0, misfits = 0; rows < ROWS_CHECKED; rows++)
    if ((misfits += is_odd(random_equation(&system, matters) & solution)) > MISFITS_ALLOWED)
      return circuit->site.wire;
  Wire parity = WIRE_FALSE;
  for (size_t i = 1; i < system.count; i++)
    if (solution >> i & 1)
      parity = graph_xor(&circuit->graph, parity, system.wires[i]);
  return parity;
}
