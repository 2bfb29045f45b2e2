/* A short, noisy table leaves many small models about equally good, and the cheapest owes much to
 * chance. Where a random forest generalises about as well as a model fits, the model is learned
 * again from more rows: blends of the real ones, which the forest labels. The forest is then
 * discarded. */
#ifndef LAKATOS_MODEL_RULES_DISTILLATION_H
#define LAKATOS_MODEL_RULES_DISTILLATION_H

#include "base/hash.h"
#include "model/rules/problem.h"

/* blend.c: the problem with `copies` times the rows, of which the first are its own. Each of the
 * others stands at the place, within its copy, of the row that it is most like, and is not judged
 * yet. Everything new is in the arena. */
Problem blend_rows(Run *run, const Problem *problem, size_t copies, Arena *arena);

/* forest.c: grows a forest on the goal's first `words`, and returns its vote on every row of the
 * problem, from -1 to 1. A row's vote leaves out the trees that saw it. The caller frees them. */
float *forest_votes(Run *run, const Problem *problem, const OutputGoal *goal, size_t words,
                    Random random);

typedef struct {
  size_t copies; /* of the table, with the real one */
  double weight; /* of them all together, against that of the real rows alone */
} BlendAmount;

/* distillation.c: makes the blended problem, in which the goals worth distilling judge new rows
 * too. `predicted` has the rows for which the present model says yes, one set for each goal. False
 * if no goal is worth it. */
bool distil(Run *run, const Problem *problem, const Word *predicted, BlendAmount amount,
            Arena *arena, Problem *distilled);

#endif
