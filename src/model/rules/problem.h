/* What the search sees of a table: signals and goals, each a set of rows. */
#ifndef LAKATOS_MODEL_RULES_PROBLEM_H
#define LAKATOS_MODEL_RULES_PROBLEM_H

#include "base/bitset.h"
#include "model/rules/graph.h"
#include "runtime/run.h"

/* Every set of rows is a whole number of blocks, so the vector loops have no tails. */
enum { BLOCK_WORDS = 8 };

static inline size_t padded_words(size_t rows) {
  return (bitset_words(rows) + BLOCK_WORDS - 1) / BLOCK_WORDS * BLOCK_WORDS;
}

typedef struct {
  Word *rows; /* for which the input is true */
  float bits; /* what it costs to name */
  uint32_t group;
} Signal;

/* The signals of one column, or its thresholds in rising order. */
typedef struct {
  uint32_t first, count;
  bool ordered;
} Group;

/* One output should be true on `wanted`, and false on the rest of `judged`. */
typedef struct {
  Word *judged, *wanted;
  size_t count;     /* of `judged` */
  double copies;    /* how many of those rows weigh as much as a real one: see distillation.h */
  bool either_sign; /* its rules may be those of its negation, if that is shorter */
} OutputGoal;

/* A size, or a bound on one. The bounds are infinite where there are none, and `body` is 0. */
typedef struct {
  double literals, rules;
  uint32_t body;
} SizeBounds;

static inline double size_excess(SizeBounds size, SizeBounds bounds) {
  return MAX(0, size.literals - bounds.literals) + MAX(0, size.rules - bounds.rules);
}

typedef struct {
  size_t words;
  VEC(Signal) signals; /* by node, so the first is the constant */
  VEC(Group) groups;
  VEC(OutputGoal) goals;
  bool flat;         /* each output must be a plain disjunction of conjunctions */
  bool polishing;    /* printed literals cost more, and the errors may not grow */
  bool repeats_rows; /* to give them weight, so a forest could not be tested on unseen ones */
  SizeBounds bounds;
  double excess_bits; /* for each literal or rule past the bounds */
} Problem;

/* With signals and goals of its own, in the arena, whose rows the caller replaces. */
Problem problem_copy(const Problem *problem, size_t words, Arena *arena);

/* resample.c: the problem with each of its rows repeated in proportion to its weight, some of which
 * must be positive. Everything new is in the arena. */
Problem problem_weighted(Run *run, const Problem *problem, const double *weights, size_t rows,
                         Arena *arena);

/* Sets `best` to the cheapest graph found with an output for each goal. `share` is the part of the
 * usual work that the search may use. Returns whether it learned from rows that a forest labelled.
 */
bool search_graph(Run *run, const Problem *problem, double share, Graph *best);
/* Brings the graph's literals and rules down to these shares of what it has, at the least cost in
 * errors that it can find. It does so even if the run has stopped, down to outputs that are false.
 */
void shrink_graph(Run *run, const Problem *problem, SizeBounds shares, Graph *graph);
/* Sets `costs` to the bits that a brief search needs for each goal alone. */
void estimate_goals(Run *run, const Problem *problem, double *costs);
/* Sets `best` to what a brief search finds on so many words of the rows. */
void draft_graph(Run *run, const Problem *problem, size_t words, Graph *best);
/* Sets `rows` to those on which each output holds, one set after another. */
void graph_output_rows(const Problem *problem, Graph *graph, Word *rows);

#endif
