/* Pricing: the search for consistent rules that cost less than the positives they cover are worth.
 *
 * Prices are integers, so that rounding cannot fake a proof. */
#ifndef LAKATOS_SEARCH_FLAT_PRICING_H
#define LAKATOS_SEARCH_FLAT_PRICING_H

#include "search/flat/bottom/bottom.h"
#include "search/flat/numbered_task.h"
#include "search/flat/vacuity.h"

/* The price of one literal. */
#define UNIT ((int64_t)1 << 20)

/* At most so many positives have a price, so a set of them is one word. */
enum { MOST_PRICED = WORD_BITS };

typedef struct {
  size_t count;
  uint32_t positives[MOST_PRICED];
  int64_t prices[MOST_PRICED];
  int64_t slack; /* a rule is wanted if size * UNIT < the prices it covers + slack */
} Prices;

/* A pooled rule that may stand in for rules that the search has yet to reach. */
typedef struct {
  unsigned size;
  Word priced;       /* the priced positives that it covers */
  const Word *cover; /* of all the positives */
} Substitute;

/* What a pass looks for. It must not change during one. */
typedef struct {
  const Space *space;
  size_t head;
  Examples positives, negatives;
  Vacuity *vacuity;
  NumberedTask *numbered; /* if not NULL, witnesses hold its numbers in place of terms */
  const Bottom *bottom;   /* if not NULL, bodies are subsets of its clauses */
  Prices prices;
  Word *priced_as; /* by positive, its bit among the priced ones or 0; pass_new() fills it */
  VEC(Substitute) substitutes;
  unsigned longest;        /* the most body literals to try */
  Numbers counterexamples; /* the negatives that have refuted rules; a pass adds to them */
  size_t sample;           /* a rule is proposed once it is consistent with this many negatives */
  bool exhaustive;         /* report every wanted rule, where by default a few end the pass */
} Pricing;

typedef struct {
  Rule rule; /* in the order to print */
  Word cover;
} Proposal;

/* With no proposal, no cut and no stop, no rule of the space is wanted. */
typedef struct {
  VEC(Proposal) proposals;
  bool cut; /* a longer rule might be wanted */
  long nodes;
} PassResult;

/* One search of the bodies under fixed prices, with the same result on any number of threads. */
typedef struct PricingPass PricingPass;

PricingPass *pass_new(Pricing *pricing);
/* Goes on for about `work` steps, and returns those taken. */
long pass_run(PricingPass *pass, long work);
bool pass_finished(const PricingPass *pass);
/* Frees the pass, finished or not. The caller frees the proposals. */
PassResult pass_end(PricingPass *pass);

/* The examples, in the form that witnesses have. */
static inline const Examples *searched_positives(const Pricing *pricing) {
  return pricing->numbered ? &pricing->numbered->positives : &pricing->positives;
}

static inline const Examples *searched_negatives(const Pricing *pricing) {
  return pricing->numbered ? &pricing->numbered->negatives : &pricing->negatives;
}

static inline int64_t prices_of(const Prices *prices, Word cover) {
  int64_t total = 0;
  EACH_BIT (i, cover & low_bits(prices->count))
    total += prices->prices[i];
  return total;
}

/* The priced members of a set of positives. */
Word priced_cover(const Prices *prices, const Word *cover);
/* Lowers the prices in `cover` until a rule of this size is not wanted. */
void prices_lower(Prices *prices, Word cover, unsigned size);

#endif
