/* Every split for one label halves the rows from which the others are learned, so a tree for
 * several runs out of rows long before it runs out of structure. Distillation supplies more. */
#include "model/tree/label_tree.h"

#include "model/rules/distillation.h"

#include <math.h>

/* Chosen on rows held out of training tables. More weight gives a larger, slightly better tree. */
static const BlendAmount BLENDS = {.copies = 8, .weight = 3};
/* Of the usual work, for the tree from the real rows and for that from the blends. */
static const double REAL_SHARE = 0.4, BLENDED_SHARE = 0.2;

/* A target with more than two classes, or none, gets a goal that judges no row. */
static OutputGoal label_goal(TableTests *tests, const Response *response) {
  OutputGoal goal = {inputs_new_set(&tests->inputs), inputs_new_set(&tests->inputs), .copies = 1};
  for (size_t row = 0; response->classes == 2 && row < tests->source.examples; row++) {
    if (!isnan(response->values[row]))
      bitset_add(goal.judged, row);
    if (response->values[row] == 0)
      bitset_add(goal.wanted, row);
  }
  goal.count = bitset_count(goal.judged, tests->source.words);
  return goal;
}

/* For each target, the rows to which the tree gives its first class. The caller frees them. */
static Word *predicted_rows(const TableTests *tests, const Tree *tree) {
  const TestSource *source = &tests->source;
  size_t count = tests->dataset->targets.count;
  Word *predicted = NEW(Word, count * source->words);
  for (size_t row = 0; row < source->examples; row++) {
    const double *shares = tree_estimates(tree, tree_leaf_of(tree, source, row));
    for (size_t t = 0; t < count; shares += response_width(&tests->responses[t++]))
      if (*shares > 0.5)
        bitset_add(predicted + t * source->words, row);
  }
  return predicted;
}

/* The same tests, over the blended rows. The first signal is the constant, which is no test. */
static TestSource blended_source(const TestSource *real, const Problem *blended, Arena *arena) {
  TestSource source = {blended->words * WORD_BITS, blended->words, real->tests, real->groups, NULL};
  source.tests.items = arena_copy(arena, real->tests.items, real->tests.count, sizeof(Test));
  for (size_t i = 0; i < source.tests.count; i++)
    source.tests.items[i].holds = blended->signals.items[i + 1].rows;
  return source;
}

static Response blended_response(const Response *real, size_t real_rows, const OutputGoal *goal,
                                 size_t rows, Arena *arena) {
  Response response = {real->classes, arena_allocate(arena, rows, sizeof(double)),
                       arena_allocate(arena, rows, sizeof(double))};
  for (size_t row = 0; row < rows; row++) {
    response.values[row] = row < real_rows                 ? real->values[row]
                           : bitset_has(goal->judged, row) ? (double)!bitset_has(goal->wanted, row)
                                                           : NAN;
    response.weights[row] = 1 / goal->copies;
  }
  return response;
}

static void learn_from_blends(Run *run, const TableTests *tests, const Problem *blended,
                              Arena *arena, Tree *tree) {
  size_t count = blended->goals.count;
  TestSource source = blended_source(&tests->source, blended, arena);
  Response *responses = arena_allocate(arena, count, sizeof *responses);
  for (size_t t = 0; t < count; t++)
    responses[t] = blended_response(&tests->responses[t], tests->source.examples,
                                    &blended->goals.items[t], source.examples, arena);
  Tree other;
  tree_learn(run, &source, responses, count, BLENDED_SHARE, &other);
  /* A tree that was cut short may lack whole branches. */
  if (!run_stopped(run)) {
    Tree first = *tree;
    *tree = other;
    other = first;
  }
  tree_free(&other);
}

void label_tree_learn(Run *run, TableTests *tests, Tree *tree) {
  size_t count = tests->dataset->targets.count;
  tree_learn(run, &tests->source, tests->responses, count, REAL_SHARE, tree);
  Problem *real = &tests->inputs.problem, blended;
  for (const Response *response = tests->responses; response < tests->responses + count;
       response++) {
    /* The forest knows nothing of weights. */
    if (response->weights)
      return;
    VEC_PUSH(real->goals, label_goal(tests, response));
  }
  Arena arena = {0};
  Word *predicted = predicted_rows(tests, tree);
  if (distil(run, real, predicted, BLENDS, &arena, &blended))
    learn_from_blends(run, tests, &blended, &arena, tree);
  free(predicted);
  arena_free(&arena);
}
