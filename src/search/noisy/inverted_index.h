/* An index from one value, or a pair of values, to the places where facts have them.
 *
 * An entry is a predicate with one position, or with two in order; the two kinds are numbered
 * apart. So one look-up for a binding tests all the literals that read those variables and no
 * others. */
#ifndef LAKATOS_SEARCH_NOISY_INVERTED_INDEX_H
#define LAKATOS_SEARCH_NOISY_INVERTED_INDEX_H

#include "base/hash.h"
#include "space/space.h"

/* One word of a set of entries. A set is a list of those that are not empty, the highest first. */
typedef struct {
  Word entries;
  uint32_t word, next; /* `next` is 0 after the last */
} Posting;

typedef struct {
  uint32_t alone; /* its list */
  /* A bit for the hash of each value that follows it in some pair, and of each that comes before
   * it. Most pairs of values are in no fact, and these show that without a search. */
  Word before, after;
} ValuePostings;

typedef struct {
  uint32_t single, pair;
  bool indexed;
} FirstEntries;

typedef struct InvertedIndex {
  VEC(FirstEntries) first_entries; /* by predicate */
  size_t singles, pairs;           /* how many entries there are */
  VEC(Posting) postings;           /* the first is not used */
  VEC(ValuePostings) values;       /* by term */
  struct kh_pair_lists_s *pair_lists;
} InvertedIndex;

InvertedIndex *inverted_index_new(const Space *space);
void inverted_index_free(InvertedIndex *inverted);

static inline bool inverted_index_has(const InvertedIndex *inverted, size_t predicate) {
  return inverted->first_entries.items[predicate].indexed;
}

/* The entry for two positions in order, or for one given twice. */
static inline size_t inverted_index_entry(const InvertedIndex *inverted, size_t predicate,
                                          size_t first, size_t second) {
  FirstEntries start = inverted->first_entries.items[predicate];
  return first == second ? start.single + first : start.pair + second * (second - 1) / 2 + first;
}

static inline Word value_bit(Term value) { return BIT(hash_step(0, value) >> 58); }

/* These return a list, or 0 for the empty one. */

static inline uint32_t entries_of_value(const InvertedIndex *inverted, Term value) {
  return value < inverted->values.count ? inverted->values.items[value].alone : 0;
}

uint32_t inverted_index_search(const InvertedIndex *inverted, Term first, Term second);

static inline uint32_t entries_of_pair(const InvertedIndex *inverted, Term first, Term second) {
  const ValuePostings *values = inverted->values.items;
  return MAX(first, second) < inverted->values.count && values[first].after & value_bit(second) &&
                 values[second].before & value_bit(first)
             ? inverted_index_search(inverted, first, second)
             : 0;
}

#endif
