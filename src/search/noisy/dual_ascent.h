/* A lower bound on covering positives with rules, or paying for them as errors. */
#ifndef LAKATOS_SEARCH_NOISY_DUAL_ASCENT_H
#define LAKATOS_SEARCH_NOISY_DUAL_ASCENT_H

#include "search/noisy/body.h"

/* One thread's working memory; all zeroes is ready for use. */
typedef struct {
  const Sample *sample;
  const Word *open;
  const Body *const *rules;
  size_t count, words;    /* the rules, and the words of a set of them */
  Word *options;          /* for each open positive, the rules that cover it */
  Word *tight, *missed;   /* the rules without slack; those that cover none of `groups` */
  uint32_t *rule_counts;  /* for each negative, how many of the rules cover it */
  Word *unspent, *groups; /* the negatives with some budget left; see Pairing */
  Price *slack, *unpaid,
      *budget; /* what is left of a rule's size, a positive's error and a negative's */
  Numbers counts, order, scratch; /* the options of each open positive, and the positives by that */
  Arena arena;
  long steps;
} DualAscent;

/* Only the examples in `open` count. It may stop on reaching `enough`. */
Price dual_ascent_bound(DualAscent *ascent, const Sample *sample, const Word *open,
                        const Body *const *rules, size_t count, Price enough);
/* After a bound, how much more any choice that has this rule costs. */
Price dual_ascent_surcharge(const DualAscent *ascent, size_t rule);
/* After a bound, the options of the positive that has fewest, but some. */
const Word *dual_ascent_scarcest(const DualAscent *ascent);
void dual_ascent_free(DualAscent *ascent);

/* Sets `order` to the indexes of the keys, least key first, and otherwise in order. */
void order_by_keys(const Numbers *keys, Numbers *order, Numbers *scratch);

#endif
