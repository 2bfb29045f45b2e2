/* A short, noisy table leaves many small graphs about equally good, and the cheapest owes much to
 * chance. Where a random forest generalises as well as the graph fits, the graph is annealed again
 * on more rows: blends of the real ones, which the forest labels. The forest is then discarded. */
#ifndef LAKATOS_MODEL_RULES_DISTILLATION_H
#define LAKATOS_MODEL_RULES_DISTILLATION_H

#include "base/hash.h"
#include "model/rules/problem.h"

/* blend.c: the problem with `copies` times the rows, of which the first are its own. The others are
 * not judged yet. Everything new is in the arena. */
Problem blend_rows(Run *run, const Problem *problem, size_t copies, Arena *arena);

/* forest.c: grows a forest on the goal's first `words`, and sets `verdicts` to its vote on every
 * row of the problem. A row's vote leaves out the trees that saw it. */
void forest_vote(Run *run, const Problem *problem, const OutputGoal *goal, size_t words,
                 Random random, Word *verdicts);

/* distillation.c: makes the blended problem, in which the goals worth distilling judge the new rows
 * too. `graph` has an output for each goal. False if no goal is worth it. */
bool distil(Run *run, const Problem *problem, Graph *graph, Arena *arena, Problem *distilled);

#endif
