/* Branch and bound on the row with the fewest columns left, bounded by integer dual ascent. */
#include "search/select/cover.h"

#include "base/numbers.h"

Cover cover_new(size_t rows, size_t columns) {
  return (Cover){rows, columns, NEW(unsigned, columns), NEW(Word, rows * bitset_words(columns))};
}

void cover_free(Cover *cover) {
  free(cover->costs);
  free(cover->options);
}

Cover cover_reduce(const Cover *cover, Numbers *kept) {
  size_t words = bitset_words(cover->columns);
  VEC(uint64_t) order = {0};
  for (size_t row = 0; row < cover->rows; row++)
    VEC_PUSH(order, bitset_count(cover_options(cover, row), words) << 32 | row);
  VEC_SORT(order, compare_keys);
  Cover reduced = cover_new(cover->rows, cover->columns);
  memcpy(reduced.costs, cover->costs, cover->columns * sizeof *cover->costs);
  reduced.rows = 0;
  VEC_EACH (key, order) {
    const Word *options = cover_options(cover, (uint32_t)*key);
    size_t harder = 0;
    while (harder < reduced.rows && !bitset_subset(cover_options(&reduced, harder), options, words))
      harder++;
    if (harder == reduced.rows) {
      memcpy(cover_options(&reduced, reduced.rows++), options, words * sizeof *options);
      VEC_PUSH(*kept, (uint32_t)*key);
    }
  }
  VEC_FREE(order);
  return reduced;
}

typedef struct {
  const Run *run;
  const Cover *cover;
  size_t words;
  long nodes;
  unsigned best;
  Word *taken, *chosen;
} Branching;

/* Raises each row's price until a column is paid for. The prices sum to a lower bound, and a cover
 * that uses a column costs at least that column's `slack` more. */
static unsigned ascend(const Branching *branching, const Numbers *rows, const Word *allowed,
                       unsigned *slack) {
  unsigned bound = 0;
  VEC_EACH (row, *rows) {
    const Word *options = cover_options(branching->cover, *row);
    unsigned price = UINT16_MAX;
    for (size_t w = 0; price && w < branching->words; w++)
      EACH_BIT (bit, options[w] & allowed[w])
        price = MIN(price, slack[w * WORD_BITS + bit]);
    for (size_t w = 0; price && w < branching->words; w++)
      EACH_BIT (bit, options[w] & allowed[w])
        slack[w * WORD_BITS + bit] -= price;
    bound += price;
  }
  return bound;
}

static const Word *scarcest_row(const Branching *branching, const Numbers *rows,
                                const Word *allowed) {
  const Word *scarcest = NULL;
  size_t fewest = SIZE_MAX;
  VEC_EACH (row, *rows) {
    const Word *options = cover_options(branching->cover, *row);
    size_t count = bitset_count_and(options, allowed, branching->words);
    if (count < fewest)
      fewest = count, scarcest = options;
  }
  return scarcest;
}

static void branch(Branching *branching, const Numbers *rows, const Word *inherited, unsigned cost);

/* Tries the row's columns, cheapest for each row covered first. */
static void branch_on_row(Branching *branching, const Numbers *rows, Word *allowed, unsigned cost) {
  const Cover *cover = branching->cover;
  VEC(uint64_t) order = {0};
  const Word *options = scarcest_row(branching, rows, allowed);
  BITSET_EACH (column, options, branching->words)
    if (bitset_has(allowed, column)) {
      uint64_t covered = 0;
      VEC_EACH (row, *rows)
        covered += bitset_has(cover_options(cover, *row), column);
      VEC_PUSH(order, (((uint64_t)cover->costs[column] << 20) / MAX(covered, 1)) << 32 | column);
    }
  VEC_SORT(order, compare_keys);
  Numbers left = {0};
  VEC_EACH (key, order) {
    uint32_t column = (uint32_t)*key;
    left.count = 0;
    VEC_EACH (row, *rows)
      if (!bitset_has(cover_options(cover, *row), column))
        VEC_PUSH(left, *row);
    bitset_remove(allowed, column);
    bitset_add(branching->taken, column);
    branch(branching, &left, allowed, cost + cover->costs[column]);
    bitset_remove(branching->taken, column);
  }
  VEC_FREE(left);
  VEC_FREE(order);
}

static void branch(Branching *branching, const Numbers *rows, const Word *inherited,
                   unsigned cost) {
  const Cover *cover = branching->cover;
  if (cost >= branching->best)
    return;
  if (!rows->count) {
    branching->best = cost;
    memcpy(branching->chosen, branching->taken, branching->words * sizeof(Word));
    return;
  }
  /* The first descent always ends, so that there is a cover to show. */
  if ((--branching->nodes < 0 || run_stopped(branching->run)) && branching->best < UINT32_MAX) {
    branching->nodes = -1;
    return;
  }
  unsigned *slack = duplicate(cover->costs, cover->columns, sizeof *slack);
  Word *allowed = duplicate(inherited, branching->words, sizeof *allowed);
  unsigned bound = cost + ascend(branching, rows, allowed, slack);
  if (bound < branching->best) {
    BITSET_EACH (column, allowed, branching->words)
      if (bound + slack[column] >= branching->best)
        bitset_remove(allowed, column);
    branch_on_row(branching, rows, allowed, cost);
  }
  free(slack);
  free(allowed);
}

bool cover_solve(const Run *run, const Cover *cover, long nodes, unsigned *cost, Word *chosen) {
  Branching branching = {run,   cover, bitset_words(cover->columns),
                         nodes, *cost, .taken = bitset_new(cover->columns)};
  branching.chosen = chosen;
  Word *allowed = bitset_new(cover->columns);
  bitset_fill(allowed, cover->columns);
  Numbers rows = {0};
  for (uint32_t row = 0; row < cover->rows; row++)
    VEC_PUSH(rows, row);
  branch(&branching, &rows, allowed, 0);
  *cost = branching.best;
  VEC_FREE(rows);
  free(allowed);
  free(branching.taken);
  return branching.nodes >= 0;
}
