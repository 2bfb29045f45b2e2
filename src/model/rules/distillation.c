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
static const double TAUGHT_WEIGHT = 2;

typedef struct {
  Run *run;
  const Problem *real;
  Problem *taught;
  size_t *errors; /* the graph's, for each goal */
} Lesson;

static size_t errors_of(const Goal *goal, const Word *verdicts, size_t words) {
  return bitset_count(goal->wanted, words) + bitset_count_and(verdicts, goal->judged, words) -
         2 * bitset_count_and(verdicts, goal->wanted, words);
}

static void teach_goal(void *data, size_t index, size_t worker) {
  (void)worker;
  const Lesson *lesson = data;
  Goal *goal = &lesson->taught->goals.items[index];
  size_t words = lesson->real->words, all = lesson->taught->words;
  if (lesson->errors[index] < FEWEST_ERRORS)
    return;
  Word *verdicts = NEW(Word, all);
  Random random = {hash_step((uint64_t)lesson->run->options.seed, ~index)};
  forest_vote(lesson->run, lesson->taught, goal, words, random, verdicts);
  if ((double)errors_of(goal, verdicts, words) <= TOLERANCE * (double)lesson->errors[index]) {
    for (size_t w = words; w < all; w++) {
      goal->judged[w] = goal->judged[w % words];
      goal->wanted[w] = goal->judged[w] & verdicts[w];
    }
    goal->copies = COPIES / TAUGHT_WEIGHT;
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

bool teach(Run *run, const Problem *problem, Graph *graph, Arena *arena, Problem *taught) {
  if (problem->words > MOST_WORDS || problem->signals.count * problem->words > MOST_SIGNAL_WORDS ||
      !problem->groups.count || run_stopped(run))
    return false;
  Lesson lesson = {run, problem, taught, NEW(size_t, problem->goals.count)};
  bool any = false;
  if (count_graph_errors(problem, graph, lesson.errors)) {
    *taught = blend_rows(run, problem, COPIES, arena);
    parallel_for(run, problem->goals.count, teach_goal, &lesson);
    VEC_EACH (goal, taught->goals)
      any |= goal->copies > 1;
  }
  free(lesson.errors);
  return any && !run_stopped(run);
}
