/* The search counts rows with bitsets, so it gives a row weight by repeating the row. */
#include "model/rules/problem.h"

#include "base/hash.h"
#include "runtime/threads.h"

#include <math.h>

/* A short table is repeated until rounding its weights does no harm. A long one grows little or not
 * at all, and loses some of its lightest rows instead. */
static const double FEWEST_COPIES = 2048, MOST_COPIES = 200000, GROWTH = 3;

typedef struct {
  Numbers sources; /* the real row of each new one */
  Problem *problem;
} Resampling;

/* The copies of a row of weight 1. If it can, the lightest row gets a whole number. */
static double choose_scale(const double *weights, size_t rows) {
  double total = 0, lightest = INFINITY;
  for (size_t row = 0; row < rows; row++) {
    total += weights[row];
    lightest = weights[row] > 0 ? fmin(lightest, weights[row]) : lightest;
  }
  double most = fmax((double)rows, fmin(MOST_COPIES, GROWTH * fmax((double)rows, FEWEST_COPIES)));
  return fmin(most / total, ceil(FEWEST_COPIES * lightest / total) / lightest);
}

/* Systematic sampling. All first copies come before any second, so that a sample of the words holds
 * as many different rows as it can. */
static Numbers list_copies(const double *weights, size_t rows, double scale) {
  Numbers sources = {0}, repeats = {0};
  double due = 0.5;
  for (uint32_t row = 0; row < rows; row++) {
    due += scale * weights[row];
    size_t copies = (size_t)due;
    due -= (double)copies;
    for (size_t n = 0; n < copies; n++)
      VEC_PUSH(*(n ? &repeats : &sources), row);
  }
  random_shuffle(&(Random){0}, repeats.items, repeats.count);
  VEC_APPEND(sources, repeats.items, repeats.count);
  VEC_FREE(repeats);
  return sources;
}

static Word *gather(const Resampling *resampling, const Word *rows, Word *result) {
  memset(result, 0, resampling->problem->words * sizeof *result);
  for (size_t i = 0; i < resampling->sources.count; i++)
    result[i / WORD_BITS] |= (Word)bitset_has(rows, resampling->sources.items[i]) << i % WORD_BITS;
  return result;
}

typedef struct {
  const Resampling *resampling;
  Word *sets;
} SignalGathering;

static void gather_signal(void *data, size_t index, size_t worker) {
  (void)worker;
  const SignalGathering *job = data;
  Problem *problem = job->resampling->problem;
  Signal *signal = &problem->signals.items[index];
  signal->rows = gather(job->resampling, signal->rows, job->sets + index * problem->words);
}

Problem problem_weighted(Run *run, const Problem *problem, const double *weights, size_t rows,
                         Arena *arena) {
  double scale = choose_scale(weights, rows);
  Resampling resampling = {.sources = list_copies(weights, rows, scale)};
  size_t words = padded_words(resampling.sources.count);
  Problem weighted = problem_copy(problem, words, arena);
  weighted.repeats_rows = true;
  resampling.problem = &weighted;
  SignalGathering job = {&resampling,
                         arena_allocate(arena, weighted.signals.count * words, sizeof(Word))};
  parallel_for(run, weighted.signals.count, gather_signal, &job);
  VEC_EACH (goal, weighted.goals) {
    goal->judged = gather(&resampling, goal->judged, arena_allocate(arena, words, sizeof(Word)));
    goal->wanted = gather(&resampling, goal->wanted, arena_allocate(arena, words, sizeof(Word)));
    goal->count = bitset_count(goal->judged, words);
    goal->copies = scale;
  }
  VEC_FREE(resampling.sources);
  return weighted;
}
