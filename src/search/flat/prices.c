/* Choosing prices. Any prices give a valid bound once no rule is worth more than its size; the
 * choice decides only how hard that is to show. The simplex method puts all the price on a few
 * positives, so that any long rule which covers those must be searched. Spread over many, a body
 * is cut as soon as it loses its share. */
#include "search/flat/rule_pool.h"

#include <math.h>

enum { SCALING_ROUNDS = 60, SPREAD = 32 };

void prices_lower(Prices *prices, Word cover, unsigned size) {
  int64_t total = prices_of(prices, cover);
  if (total > size * UNIT)
    EACH_BIT (i, cover & low_bits(prices->count))
      prices->prices[i] = prices->prices[i] * size * UNIT / total;
}

typedef struct {
  Prices prices;
  double vertex[WORKING], even[WORKING];
  const Cover *cover;
  Word *covers; /* of the working positives, by column */
} Spreading;

static void add_working(Spreading *spreading, uint32_t positive, double price) {
  Prices *prices = &spreading->prices;
  for (size_t i = 0; i < prices->count; i++)
    if (prices->positives[i] == positive)
      return;
  spreading->vertex[prices->count] = price;
  prices->positives[prices->count++] = positive;
}

static void add_dearest(Spreading *spreading, const PoolProblem *problem, double *row_prices) {
  while (spreading->prices.count < WORKING) {
    size_t dearest = 0;
    for (size_t row = 1; row < problem->cover.rows; row++)
      dearest = row_prices[row] > row_prices[dearest] ? row : dearest;
    if (row_prices[dearest] <= 0)
      return;
    add_working(spreading, problem->members.items[dearest], row_prices[dearest]);
    row_prices[dearest] = 0;
  }
}

/* Fills up with members of the hardest classes in turn, and then with any covered positives. */
static void add_companions(Spreading *spreading, const RulePool *pool, const PoolProblem *problem) {
  size_t wanted = MIN(WORKING, MAX(SPREAD, 2 * spreading->prices.count));
  size_t share = MAX(1, wanted / problem->members.count);
  uint32_t *room = NEW(uint32_t, pool->classes);
  for (size_t row = 0; row < MIN(wanted, problem->members.count); row++)
    room[pool->class_of[problem->members.items[row]]] = (uint32_t)share;
  for (int any_class = 0; any_class < 2; any_class++)
    for (uint32_t i = 0; i < pool->positives && spreading->prices.count < wanted; i++) {
      uint32_t *left = &room[pool->class_of[i]];
      if (any_class ? bitset_has(pool->covered, i) : *left && (*left)--)
        add_working(spreading, i, 0);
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
static void even_out(Spreading *spreading, double total) {
  Word all = low_bits(spreading->prices.count);
  EACH_BIT (i, all)
    spreading->even[i] = total / (double)spreading->prices.count;
  bool overpaid = true;
  for (int round = 0; overpaid && round < SCALING_ROUNDS; round++) {
    overpaid = false;
    for (size_t column = 0; column < spreading->cover->columns; column++) {
      double paid = sum_over(spreading->even, spreading->covers[column]);
      double cost = spreading->cover->costs[column];
      if (paid > cost)
        scale(spreading->even, spreading->covers[column], 0.98 * cost / paid);
      overpaid |= paid > cost;
    }
    scale(spreading->even, all, total / sum_over(spreading->even, all));
  }
}

/* The largest share of the even prices in a mixture with the vertex that overpays no rule. */
static double even_share(const Spreading *spreading) {
  double share = 1;
  for (size_t column = 0; column < spreading->cover->columns; column++) {
    double even = sum_over(spreading->even, spreading->covers[column]);
    double vertex = sum_over(spreading->vertex, spreading->covers[column]);
    double cost = spreading->cover->costs[column] - 1e-4;
    if (even > cost && even > vertex)
      share = fmin(share, fmax(0, (cost - vertex) / (even - vertex)));
  }
  return share;
}

static void round_prices(Spreading *spreading, double share) {
  Prices *prices = &spreading->prices;
  for (size_t i = 0; i < prices->count; i++)
    prices->prices[i] =
        (int64_t)(UNIT * (share * spreading->even[i] + (1 - share) * spreading->vertex[i]));
  for (size_t column = 0; column < spreading->cover->columns; column++)
    prices_lower(prices, spreading->covers[column], spreading->cover->costs[column]);
  size_t kept = 0;
  for (size_t i = 0; i < prices->count; i++)
    if (prices->prices[i]) {
      prices->positives[kept] = prices->positives[i];
      prices->prices[kept++] = prices->prices[i];
    }
  prices->count = kept;
}

Prices pool_prices(const RulePool *pool, const PoolProblem *problem, unsigned best) {
  const Cover *cover = &problem->cover;
  Spreading spreading = {.cover = cover, .covers = NEW(Word, cover->columns)};
  double *row_prices = NEW(double, cover->rows);
  cover_prices(cover, row_prices);
  add_dearest(&spreading, problem, row_prices);
  add_companions(&spreading, pool, problem);
  for (size_t column = 0; column < cover->columns; column++)
    for (size_t i = 0; i < spreading.prices.count; i++)
      if (bitset_has(pool->rules.items[problem->columns.items[column]].cover,
                     spreading.prices.positives[i]))
        spreading.covers[column] |= BIT(i);
  Word all = low_bits(spreading.prices.count);
  /* Sizes are integers, so a bound just over best - 1 is a proof, and the easiest one. */
  double bound = sum_over(spreading.vertex, all), total = fmin(bound, best - 1 + 1e-3);
  scale(spreading.vertex, all, total / bound);
  even_out(&spreading, total);
  round_prices(&spreading, even_share(&spreading));
  free(row_prices);
  free(spreading.covers);
  return spreading.prices;
}
