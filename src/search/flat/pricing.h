/* Pricing: the search for consistent rules that cost less than the positives they cover are worth.
 *
 * Prices are integers, so that rounding cannot fake a proof. */
#ifndef LAKATOS_SEARCH_FLAT_PRICING_H
#define LAKATOS_SEARCH_FLAT_PRICING_H

#include "search/flat/vacuity.h"

/* The price of one literal. */
#define UNIT ((int64_t)1 << 20)

/* So many positives have a price, and a set of them is one word. */
enum { WORKING = WORD_BITS };

typedef struct {
  size_t count;
  uint32_t positives[WORKING];
  int64_t prices[WORKING];
  int64_t slack; /* a rule is wanted if size * UNIT < the prices it covers + slack */
} Prices;

/* A pooled rule, as the search sees it. */
typedef struct {
  unsigned size;
  Word working;
  const Word *cover;
} Rival;

typedef struct {
  const Space *space;
  size_t head;
  const Examples *positives, *negatives;
  Vacuity *vacuity;
  Prices prices;
  VEC(Rival) rivals;
  unsigned longest; /* the most body literals to try */
  Numbers hot;      /* the negatives that have refuted rules; tried first, and added to */
  size_t sample;    /* a rule is proposed once it is consistent with this many negatives */
  bool exhaustive;  /* report every wanted rule, where by default a few end the pass */
} Pricing;

typedef struct {
  Rule rule; /* in the order to print */
  Word cover;
} Proposal;

typedef struct {
  VEC(Proposal) proposals;
  bool cut; /* a longer rule might be wanted */
  long nodes;
} Pass;

/* With no proposal, no cut and no stop, no rule of the space is wanted. The result is the same on
 * any number of threads. */
Pass pricing_pass(Pricing *pricing);

static inline int64_t prices_of(const Prices *prices, Word cover) {
  int64_t total = 0;
  EACH_BIT (i, cover & low_bits(prices->count))
    total += prices->prices[i];
  return total;
}

/* Lowers the prices in `cover` until a rule of this size is not wanted. */
void prices_lower(Prices *prices, Word cover, unsigned size);

#endif
