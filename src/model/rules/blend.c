/* New rows, each mostly one real row and partly another. */
#include "model/rules/distillation.h"

#include "runtime/threads.h"

#include <math.h>

/* The partner's weight in a number. The squares of the two weights add up to one, which keeps the
 * columns' variances and correlations. */
static const double PARTNER_WEIGHT = 0.5;
/* How often a category comes from the partner. */
static const double SWAP_CHANCE = 0.2;

typedef struct {
  const Problem *real;
  Problem *blended;
  Numbers rows;       /* the real rows that some goal judges */
  uint32_t *partners; /* for each new row */
  size_t copies;
  uint64_t seed;
} Blender;

/* A group of thresholds, from the one that most rows pass. */
typedef struct {
  const Signal *first;
  ptrdiff_t step;
  size_t count;
} CutPoints;

static Word *rows_past(CutPoints cuts, size_t index) {
  return cuts.first[cuts.step * (ptrdiff_t)index].rows;
}

static size_t cuts_passed(CutPoints cuts, size_t row) {
  size_t low = 0, high = cuts.count;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (bitset_has(rows_past(cuts, middle), row))
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static CutPoints cut_points_of(const Problem *problem, Group group, size_t words) {
  const Signal *first = &problem->signals.items[group.first], *last = first + group.count - 1;
  bool rising = bitset_count(first->rows, words) >= bitset_count(last->rows, words);
  return (CutPoints){rising ? first : last, rising ? 1 : -1, group.count};
}

static void blend_numbers(const Blender *blender, Group group, Random *random) {
  size_t words = blender->real->words, span = words * WORD_BITS;
  CutPoints cuts = cut_points_of(blender->blended, group, words);
  double *ranks = NEW(double, span), mean = 0, own = sqrt(1 - PARTNER_WEIGHT * PARTNER_WEIGHT);
  VEC_EACH (row, blender->rows)
    mean += (ranks[*row] = (double)cuts_passed(cuts, *row)) / (double)blender->rows.count;
  for (size_t start = span; start < blender->copies * span; start += span)
    VEC_EACH (row, blender->rows) {
      double rank = mean + own * (ranks[*row] - mean) + random_fraction(random) +
                    PARTNER_WEIGHT * (ranks[blender->partners[start + *row]] - mean);
      if (rank >= 1)
        bitset_add(rows_past(cuts, MIN((size_t)rank, cuts.count) - 1), start + *row);
    }
  for (size_t i = cuts.count - 1; i--;)
    bitset_or(rows_past(cuts, i) + words, rows_past(cuts, i) + words,
              rows_past(cuts, i + 1) + words, blender->blended->words - words);
  free(ranks);
}

static void blend_categories(const Blender *blender, Group group, Random *random) {
  size_t span = blender->real->words * WORD_BITS;
  const Signal *signals = &blender->blended->signals.items[group.first];
  for (size_t start = span; start < blender->copies * span; start += span)
    VEC_EACH (row, blender->rows) {
      size_t source =
          random_fraction(random) < SWAP_CHANCE ? blender->partners[start + *row] : *row;
      for (size_t i = 0; i < group.count; i++)
        if (bitset_has(signals[i].rows, source))
          bitset_add(signals[i].rows, start + *row);
    }
}

static void blend_group(void *data, size_t index, size_t worker) {
  (void)worker;
  const Blender *blender = data;
  Group group = blender->real->groups.items[index];
  Random random = {hash_step(blender->seed, index)};
  (group.ordered ? blend_numbers : blend_categories)(blender, group, &random);
}

static Word *lengthen(const Word *rows, size_t words, size_t copies, Arena *arena) {
  Word *longer = arena_allocate(arena, copies * words, sizeof *longer);
  memset(longer + words, 0, (copies - 1) * words * sizeof *longer);
  return memcpy(longer, rows, words * sizeof *longer);
}

static void choose_partners(Blender *blender) {
  const Problem *real = blender->real;
  Word *judged = NEW(Word, real->words);
  VEC_EACH (goal, real->goals)
    bitset_or(judged, judged, goal->judged, real->words);
  BITSET_EACH (row, judged, real->words)
    VEC_PUSH(blender->rows, (uint32_t)row);
  free(judged);
  Random random = {blender->seed};
  blender->partners = NEW(uint32_t, blender->blended->words * WORD_BITS);
  for (size_t i = 0; blender->rows.count && i < blender->blended->words * WORD_BITS; i++)
    blender->partners[i] = blender->rows.items[random_below(&random, blender->rows.count)];
}

Problem blend_rows(Run *run, const Problem *problem, size_t copies, Arena *arena) {
  Problem blended = problem_copy(problem, copies * problem->words, arena);
  VEC_EACH (signal, blended.signals)
    signal->rows = lengthen(signal->rows, problem->words, copies, arena);
  memset(blended.signals.items->rows, 0xFF, blended.words * sizeof(Word));
  VEC_EACH (goal, blended.goals) {
    goal->judged = lengthen(goal->judged, problem->words, copies, arena);
    goal->wanted = lengthen(goal->wanted, problem->words, copies, arena);
  }
  Blender blender = {problem, &blended, .copies = copies, .seed = (uint64_t)run->options.seed};
  choose_partners(&blender);
  parallel_for(run, problem->groups.count, blend_group, &blender);
  VEC_FREE(blender.rows);
  free(blender.partners);
  return blended;
}
