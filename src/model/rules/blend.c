/* New rows, each a mixture of one real row and a partner of the same classes. So they fall where
 * new rows of those classes would, and not in the empty space between classes. */
#include "model/rules/distillation.h"

#include "runtime/threads.h"

#include <math.h>

/* The partner's weight in a number. The squares of the two weights add up to one, which keeps the
 * columns' means, variances and correlations within a stratum. */
static const double PARTNER_WEIGHT = 0.7;
/* How often a category comes from the partner. */
static const double SWAP_CHANCE = 0.4;
/* A row with fewer like it takes its partners from the whole table. */
enum { SMALLEST_STRATUM = 5 };

typedef struct {
  const Problem *real;
  Problem *blended;
  Numbers rows;         /* the real rows that some goal judges */
  VEC(Numbers) strata;  /* all those rows, and then each set of them that agrees on every goal */
  uint32_t *stratum_of; /* for each real row: that of its partners */
  uint32_t *partners;   /* for each new row */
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
  double *ranks = NEW(double, span + blender->strata.count), *means = ranks + span;
  double own = sqrt(1 - PARTNER_WEIGHT * PARTNER_WEIGHT);
  VEC_EACH (row, blender->rows)
    ranks[*row] = (double)cuts_passed(cuts, *row);
  VEC_EACH (stratum, blender->strata)
    VEC_EACH (row, *stratum)
      means[stratum - blender->strata.items] += ranks[*row] / (double)stratum->count;
  for (size_t start = span; start < blender->copies * span; start += span)
    VEC_EACH (row, blender->rows) {
      double mean = means[blender->stratum_of[*row]];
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

/* A hash of what each goal wants of the row; 0 if none judges it. */
static uint64_t classes_of(const Problem *problem, size_t row) {
  uint64_t hash = 0;
  VEC_EACH (goal, problem->goals)
    hash = hash_step(hash, bitset_has(goal->judged, row) + bitset_has(goal->wanted, row));
  return hash;
}

static void find_strata(Blender *blender) {
  size_t span = blender->real->words * WORD_BITS;
  uint64_t *keys = NEW(uint64_t, span + 1);
  blender->stratum_of = NEW(uint32_t, span);
  VEC_PUSH(blender->strata, (Numbers){0});
  for (uint32_t row = 0; row < span; row++) {
    uint64_t key = keys[blender->strata.count] = classes_of(blender->real, row);
    if (!key)
      continue;
    uint32_t stratum = 1;
    while (keys[stratum] != key)
      stratum++;
    if (stratum == blender->strata.count)
      VEC_PUSH(blender->strata, (Numbers){0});
    VEC_PUSH(blender->strata.items[0], row);
    VEC_PUSH(blender->strata.items[stratum], row);
    blender->stratum_of[row] = stratum;
  }
  blender->rows = blender->strata.items[0];
  VEC_EACH (row, blender->rows)
    if (blender->strata.items[blender->stratum_of[*row]].count < SMALLEST_STRATUM)
      blender->stratum_of[*row] = 0;
  free(keys);
}

static void choose_partners(Blender *blender) {
  size_t span = blender->real->words * WORD_BITS;
  Random random = {blender->seed};
  blender->partners = NEW(uint32_t, blender->copies * span);
  for (size_t start = span; start < blender->copies * span; start += span)
    VEC_EACH (row, blender->rows) {
      const Numbers *stratum = &blender->strata.items[blender->stratum_of[*row]];
      blender->partners[start + *row] = stratum->items[random_below(&random, stratum->count)];
    }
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
  find_strata(&blender);
  choose_partners(&blender);
  parallel_for(run, problem->groups.count, blend_group, &blender);
  VEC_EACH (stratum, blender.strata)
    VEC_FREE(*stratum);
  VEC_FREE(blender.strata);
  free(blender.stratum_of);
  free(blender.partners);
  return blended;
}
