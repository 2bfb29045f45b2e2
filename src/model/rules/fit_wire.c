/* Small learners for one wire, given the rows on which it should be true and false. They choose
 * among a random draw of the inputs and the gates. */
#include "model/rules/circuit.h"

#include <math.h>

enum { LONGEST_CONJUNCTION = 8, INPUTS_DRAWN = 40, GATES_DRAWN = 24 };
/* How far chance may raise a score: as a share of a correlation, and in bits. */
static const double JITTER_SHARE = 0.5;
static const double JITTER_BITS = 3;

void draw_candidates(Circuit *circuit) {
  const Problem *problem = circuit->problem;
  Numbers *drawn = &circuit->candidates;
  size_t inputs = problem->signals.count - 1, gates = problem->flat ? 0 : circuit->usable.count;
  VEC_RESERVE(*drawn, INPUTS_DRAWN + GATES_DRAWN);
  drawn->count = 0;
  for (size_t i = 0; i < MIN(inputs, INPUTS_DRAWN); i++) {
    size_t node = 1 + i;
    if (inputs > INPUTS_DRAWN) {
      uint64_t dice = random_next(&circuit->random);
      Group group = problem->groups.items[((dice >> 32) * problem->groups.count) >> 32];
      node = group.first + (((dice & UINT32_MAX) * group.count) >> 32);
    }
    drawn->items[drawn->count++] = wire_to(node);
  }
  for (size_t i = 0; i < MIN(gates, GATES_DRAWN); i++)
    drawn->items[drawn->count++] =
        circuit->usable.items[gates > GATES_DRAWN ? random_below(&circuit->random, gates) : i];
  circuit->work += 4 * drawn->count;
}

typedef struct {
  Circuit *circuit;
  const Word *yes, *no;
  double yes_count, no_count;
  Wire excluded;
  size_t seed; /* a row on which the wire must hold, or SIZE_MAX */
  uint64_t noise;
  /* The best so far, and the rows of each kind on which it holds. */
  Wire wire;
  double score, hits, misses;
} WireChoice;

static WireChoice choice_new(Circuit *circuit, const Word *yes, const Word *no, Wire excluded) {
  return (WireChoice){.circuit = circuit,
                      .yes = yes,
                      .no = no,
                      .yes_count = (double)circuit_count(circuit, yes, yes),
                      .no_count = (double)circuit_count(circuit, no, no),
                      .excluded = excluded,
                      .seed = SIZE_MAX,
                      .noise = random_next(&circuit->random),
                      .score = -INFINITY};
}

/* A fraction that breaks ties, and lets near misses win now and then. */
static double jitter(WireChoice *choice) {
  choice->noise = hash_step(choice->noise, 1);
  return (double)(choice->noise >> 40) * 0x1p-24;
}

/* While a conjunction grows, errors say little, so a wire is scored by its correlation. */
static double correlation(const WireChoice *choice, double hits, double misses) {
  double held = hits + misses, rest = choice->yes_count + choice->no_count - held;
  double lift = hits * choice->no_count - misses * choice->yes_count;
  return lift * fabs(lift) / ((held + 1) * (rest + 1));
}

static void offer(WireChoice *choice, Wire wire) {
  Circuit *circuit = choice->circuit;
  const Word *rows = circuit_node_rows(circuit, wire);
  double hits = (double)circuit_count(circuit, rows, choice->yes);
  double misses = (double)circuit_count(circuit, rows, choice->no);
  bool growing = choice->seed != SIZE_MAX;
  bool negate = growing ? !bitset_has(rows, choice->seed)
                        : 2 * (hits - misses) < choice->yes_count - choice->no_count;
  wire = wire_to(wire_node(wire)) ^ negate;
  hits = negate ? choice->yes_count - hits : hits;
  misses = negate ? choice->no_count - misses : misses;
  double score = growing ? correlation(choice, hits, misses) * (1 + JITTER_SHARE * jitter(choice))
                         : (hits - misses) * circuit->error_bits -
                               wire_bits(circuit->problem, wire) + JITTER_BITS * jitter(choice);
  circuit->work += 6;
  if (growing && misses == choice->no_count)
    return;
  if (score > choice->score && wire_node(wire) != wire_node(choice->excluded)) {
    choice->wire = wire;
    choice->score = score;
    choice->hits = hits;
    choice->misses = misses;
  }
}

/* Tries the thresholds at halving distances from the best. */
static void offer_neighbours(WireChoice *choice, Wire near) {
  const Problem *problem = choice->circuit->problem;
  if (!wire_node(near) || wire_node(near) >= problem->signals.count)
    return;
  Group group = problem->groups.items[problem->signals.items[wire_node(near)].group];
  for (uint32_t step = group.ordered ? (group.count + 3) / 4 : 0; step; step /= 2) {
    uint32_t node = wire_node(choice->score > -INFINITY ? choice->wire : near);
    if (node >= group.first + step)
      offer(choice, wire_to(node - step));
    if (node + step < group.first + group.count)
      offer(choice, wire_to(node + step));
  }
}

static void offer_candidates(WireChoice *choice) {
  VEC_EACH (candidate, choice->circuit->candidates)
    offer(choice, *candidate);
  offer_neighbours(choice, choice->wire);
}

Wire fit_signal(Circuit *circuit, const Word *yes, const Word *no, Wire excluded) {
  WireChoice choice = choice_new(circuit, yes, no, excluded);
  offer_candidates(&choice);
  return choice.wire;
}

Wire fit_threshold(Circuit *circuit, const Word *yes, const Word *no, Wire near, Wire excluded) {
  WireChoice choice = choice_new(circuit, yes, no, excluded);
  offer_neighbours(&choice, near);
  return choice.wire;
}

size_t random_member(Circuit *circuit, const Word *set) {
  size_t from = random_below(&circuit->random, circuit->words * WORD_BITS);
  size_t member = bitset_next(set, circuit->words, from);
  return member != SIZE_MAX ? member : bitset_next(set, circuit->words, 0);
}

Wire fit_conjunction(Circuit *circuit, const Word *yes, const Word *no) {
  size_t seed = random_member(circuit, yes), words = circuit->words,
         mark = circuit->graph.stack.count;
  size_t best_length = 0;
  double best = -INFINITY, bits = 0;
  for (size_t length = 1; seed != SIZE_MAX && length <= LONGEST_CONJUNCTION; length++) {
    WireChoice choice = choice_new(circuit, yes, no, WIRE_TRUE);
    choice.seed = seed;
    offer_candidates(&choice);
    bits += wire_bits(circuit->problem, choice.wire) + LITERAL_BITS;
    if (choice.score == -INFINITY || choice.hits * circuit->error_bits - bits < best)
      break;
    graph_push(&circuit->graph, choice.wire);
    double worth = (choice.hits - choice.misses) * circuit->error_bits - bits;
    best_length = worth > best ? length : best_length;
    best = fmax(best, worth);
    if (choice.misses == 0)
      break;
    const Word *rows = circuit_node_rows(circuit, choice.wire);
    (wire_negated(choice.wire) ? bitset_minus : bitset_and)(circuit->scratch[2], yes, rows, words);
    (wire_negated(choice.wire) ? bitset_minus : bitset_and)(circuit->scratch[3], no, rows, words);
    yes = circuit->scratch[2];
    no = circuit->scratch[3];
  }
  circuit->graph.stack.count = mark + best_length;
  return graph_pop_and(&circuit->graph, mark);
}
