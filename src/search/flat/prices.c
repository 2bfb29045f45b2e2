/* Choosing prices. Any prices give a valid bound once no rule is worth more than its size; the
 * choice decides only how hard that is to show. The simplex method puts all the price on a few
 * positives, so that any long rule which covers those must be searched. Spread over many, a body
 * is cut as soon as it loses its share. */
#include "search/flat/rule_pool.h"

#include <math.h>

Word priced_cover(const Prices *prices, const Word *cover) {
  Word priced = 0;
  for (size_t i = 0; i < prices->count; i++)
    priced |= (Word)bitset_has(cover, prices->positives[i]) << i;
  return priced;
}

void prices_lower(Prices *prices, Word cover, unsigned size) {
  int64_t total = prices_of(prices, cover);
  if (total > size * UNIT)
    EACH_BIT (i, cover & low_bits(prices->count))
      prices->prices[i] = prices->prices[i] * size * UNIT / total;
}

typedef struct {
  const Tuning *tuning;
  Prices prices;
  double vertex[MOST_PRICED],
      even[MOST_PRICED]; /* the simplex method's prices, and nearly equal ones */
  const Cover *cover;
  Word *covers; /* of the priced positives, by column */
} PriceSpread;

static void add_priced(PriceSpread *spread, uint32_t positive, double price) {
  Prices *prices = &spread->prices;
  for (size_t i = 0; i < prices->count; i++)
    if (prices->positives[i] == positive)
      return;
  spread->vertex[prices->count] = price;
  prices->positives[prices->count++] = positive;
}

static void add_highest_priced(PriceSpread *spread, const PoolProblem *problem,
                               double *row_prices) {
  while (spread->prices.count < (size_t)spread->tuning->priced_positives) {
    size_t highest = 0;
    for (size_t row = 1; row < problem->cover.rows; row++)
      highest = row_prices[row] > row_prices[highest] ? row : highest;
    if (row_prices[highest] <= 0)
      return;
    add_priced(spread, problem->members.items[highest], row_prices[highest]);
    row_prices[highest] = 0;
  }
}

/* Prices more positives: members of the classes that the cover problem keeps, and then with any
 * covered positives. */
static void add_others(PriceSpread *spread, const RulePool *pool, const PoolProblem *problem) {
  size_t wanted = MAX((size_t)spread->tuning->price_spread, 2 * spread->prices.count);
  wanted = MIN(wanted, (size_t)spread->tuning->priced_positives);
  size_t share = MAX(1, wanted / problem->members.count);
  uint32_t *room = NEW(uint32_t, pool->classes);
  for (size_t row = 0; row < MIN(wanted, problem->members.count); row++)
    room[pool->class_of[problem->members.items[row]]] = (uint32_t)share;
  for (int any_class = 0; any_class < 2; any_class++)
    for (uint32_t i = 0; i < pool->positives && spread->prices.count < wanted; i++) {
      uint32_t *left = &room[pool->class_of[i]];
      if (any_class ? bitset_has(pool->covered, i) : *left && (*left)--)
        add_priced(spread, i, 0);
    }
  free(room);
}

static double sum_over(const double *prices, Word members) {
  double sum = 0;
  EACH_BIT (i, members)
    sum += prices[i];
  return sum;
}

static void scale(double *prices, Word members, double factor) {
  EACH_BIT (i, members)
    prices[i] *= factor;
}

/* From equal prices, scales down those of each overpaid rule, and all back up to the total. */
static void even_out(PriceSpread *spread, double total) {
  Word all = low_bits(spread->prices.count);
  EACH_BIT (i, all)
    spread->even[i] = total / (double)spread->prices.count;
  bool overpaid = true;
  for (int round = 0; overpaid && round < spread->tuning->scaling_rounds; round++) {
    overpaid = false;
    for (size_t column = 0; column < spread->cover->columns; column++) {
      double paid = sum_over(spread->even, spread->covers[column]);
      double cost = spread->cover->costs[column];
      if (paid > cost)
        scale(spread->even, spread->covers[column], 0.98 * cost / paid);
      overpaid |= paid > cost;
    }
    scale(spread->even, all, total / sum_over(spread->even, all));
  }
}

/* The largest share of the even prices in a mixture with the vertex that overpays no rule. */
static double even_share(const PriceSpread *spread) {
  double share = 1;
  for (size_t column = 0; column < spread->cover->columns; column++) {
    double even = sum_over(spread->even, spread->covers[column]);
    double vertex = sum_over(spread->vertex, spread->covers[column]);
    double cost = spread->cover->costs[column] - 1e-4;
    if (even > cost && even > vertex)
      share = fmin(share, fmax(0, (cost - vertex) / (even - vertex)));
  }
  return share;
}

static void round_prices(PriceSpread *spread, double share) {
  Prices *prices = &spread->prices;
  for (size_t i = 0; i < prices->count; i++)
    prices->prices[i] =
        (int64_t)(UNIT * (share * spread->even[i] + (1 - share) * spread->vertex[i]));
  for (size_t column = 0; column < spread->cover->columns; column++)
    prices_lower(prices, spread->covers[column], spread->cover->costs[column]);
  size_t kept = 0;
  for (size_t i = 0; i < prices->count; i++)
    if (prices->prices[i]) {
      prices->positives[kept] = prices->positives[i];
      prices->prices[kept++] = prices->prices[i];
    }
  prices->count = kept;
}

Prices pool_prices(const Tuning *tuning, const RulePool *pool, const PoolProblem *problem,
                   unsigned best) {
  const Cover *cover = &problem->cover;
  PriceSpread spread = {tuning, .cover = cover, .covers = NEW(Word, cover->columns)};
  double *row_prices = NEW(double, cover->rows);
  cover_prices(cover, row_prices);
  add_highest_priced(&spread, problem, row_prices);
  add_others(&spread, pool, problem);
  for (size_t column = 0; column < cover->columns; column++)
    spread.covers[column] =
        priced_cover(&spread.prices, pool->rules.items[problem->columns.items[column]].cover);
  Word all = low_bits(spread.prices.count);
  /* Sizes are integers, so a bound just over best - 1 is a proof, and the easiest one. */
  double bound = sum_over(spread.vertex, all), total = fmin(bound, best - 1 + 1e-3);
  scale(spread.vertex, all, total / bound);
  even_out(&spread, total);
  round_prices(&spread, even_share(&spread));
  free(row_prices);
  free(spread.covers);
  return spread.prices;
}
