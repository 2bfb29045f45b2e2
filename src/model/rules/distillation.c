#include "model/rules/distillation.h"

#include "runtime/threads.h"

#include <math.h>

enum { COPIES = 6 };
/* A longer table needs no more rows, and a wider one has no room for them. */
enum { MOST_WORDS = 64, MOST_SIGNAL_WORDS = 1 << 22 };
/* The graph's errors are on rows that it has seen, so the forest may make this many times more. */
static const double TOLERANCE = 1.3;
enum { FEWEST_ERRORS = 5 };
/* All the copies together weigh this many times as much as the real rows did. */
static const double DISTILLED_WEIGHT = 2;

typedef struct {
  Run *run;
  const Problem *real;
  Problem *distilled;
  size_t *errors; /* the graph's, for each goal */
} Distillation;

static size_t errors_of(const OutputGoal *goal, const Word *verdicts, size_t words) {
  return bitset_count(goal->wanted, words) + bitset_count_and(verdicts, goal->judged, words) -
         2 * bitset_count_and(verdicts, goal->wanted, words);
}

static void label_blends(void *data, size_t index, size_t worker) {
  (void)worker;
  const Distillation *distillation = data;
  OutputGoal *goal = &distillation->distilled->goals.items[index];
  size_t words = distillation->real->words, all = distillation->distilled->words;
  if (distillation->errors[index] < FEWEST_ERRORS)
    return;
  Word *verdicts = NEW(Word, all);
  Random random = {hash_step((uint64_t)distillation->run->options.seed, ~index)};
  forest_vote(distillation->run, distillation->distilled, goal, words, random, verdicts);
  if ((double)errors_of(goal, verdicts, words) <= TOLERANCE * (double)distillation->errors[index]) {
    for (size_t w = words; w < all; w++) {
      goal->judged[w] = goal->judged[w % words];
      goal->wanted[w] = goal->judged[w] & verdicts[w];
    }
    goal->copies = COPIES / DISTILLED_WEIGHT;
    goal->count *= COPIES;
  }
  free(verdicts);
}

/* Returns whether any goal has enough errors to be worth a forest. */
static bool count_graph_errors(const Problem *problem, Graph *graph, size_t *errors) {
  Word *outputs = NEW(Word, problem->goals.count * problem->words);
  graph_output_rows(problem, graph, outputs);
  bool enough = false;
  for (size_t i = 0; i < problem->goals.count; i++) {
    errors[i] = errors_of(&problem->goals.items[i], outputs + i * problem->words, problem->words);
    enough |= errors[i] >= FEWEST_ERRORS;
  }
  free(outputs);
  return enough;
}

bool distil(Run *run, const Problem *problem, Graph *graph, Arena *arena, Problem *distilled) {
  if (problem->words > MOST_WORDS || problem->signals.count * problem->words > MOST_SIGNAL_WORDS ||
      !problem->groups.count || problem->repeats_rows || run_stopped(run))
    return false;
  Distillation distillation = {run, problem, distilled, NEW(size_t, problem->goals.count)};
  bool any = false;
  if (count_graph_errors(problem, graph, distillation.errors)) {
    *distilled = blend_rows(run, problem, COPIES, arena);
    parallel_for(run, problem->goals.count, label_blends, &distillation);
    VEC_EACH (goal, distilled->goals)
      any |= goal->copies > 1;
  }
  free(distillation.errors);
  return any && !run_stopped(run);
}
