/* An index from one value, or a pair of values, to the places where facts have them.
 *
 * An entry is a predicate with one position, or with two in order; the two kinds are numbered
 * apart. So one look-up for a binding tests all the literals that read those variables and no
 * others. */
#ifndef LAKATOS_SEARCH_NOISY_INVERTED_INDEX_H
#define LAKATOS_SEARCH_NOISY_INVERTED_INDEX_H

#include "base/hash.h"
#include "space/space.h"

/* One word of a set of entries. A set is a list of those that are not empty, the highest first.
 * Equal sets are one list, so that the lists stay in the cache. */
typedef struct {
  Word entries;
  uint32_t word, next; /* `next` is 0 after the last */
} Posting;

typedef struct {
  Term first, second;
  uint32_t list; /* 0 in an empty slot */
} PairSlot;

typedef struct {
  uint32_t single, pair;
  bool indexed;
} FirstEntries;

typedef struct InvertedIndex {
  VEC(FirstEntries) first_entries; /* by predicate */
  size_t singles, pairs;           /* how many entries there are */
  VEC(Posting) postings;           /* the first is not used */
  Numbers values;                  /* the list of each term */
  PairSlot *slots;                 /* a hash table, */
  size_t slot_count;
  Word *filter; /* and a Bloom filter of it, since most pairs of values are in no fact */
  size_t filter_words;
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

/* Whether one entry says all about a literal whose `given` variables are bound: it has one or two
 * bound arguments, and no other variable twice. */
static inline bool inverted_index_decides(const Literal *literal, VarSet given) {
  size_t bound = count_bits(literal_mode(literal, given));
  return bound <= 2 && count_bits(literal_vars(literal) & ~given) == literal->arity - bound;
}

/* The later of one or two positions. */
static inline size_t last_of_two(Mode mode) {
  return lowest_bit(mode & (mode - 1) ? mode & (mode - 1) : mode);
}

static inline uint64_t pair_hash(Term first, Term second) {
  uint64_t hash = hash_step(0, (uint64_t)second << 32 | first);
  return hash_step(0, hash ^ hash >> 32);
}

/* A number below `count`, from the high half of a hash. */
static inline size_t hash_place(uint64_t hash, size_t count) { return (hash >> 32) * count >> 32; }

static inline Word filter_bits(uint64_t hash) {
  return BIT(hash >> 26 & (WORD_BITS - 1)) | BIT(hash >> 20 & (WORD_BITS - 1));
}

/* The pair's slot, or the empty one where it would go. */
static inline PairSlot *pair_slot(const InvertedIndex *inverted, Term first, Term second) {
  PairSlot *slot = inverted->slots + hash_place(pair_hash(first, second), inverted->slot_count);
  while (slot->list && (slot->first != first || slot->second != second))
    slot = slot + 1 < inverted->slots + inverted->slot_count ? slot + 1 : inverted->slots;
  return slot;
}

/* These return a list, or 0 for the empty one. */

static inline uint32_t entries_of_value(const InvertedIndex *inverted, Term value) {
  return value < inverted->values.count ? inverted->values.items[value] : 0;
}

static inline uint32_t entries_of_pair(const InvertedIndex *inverted, Term first, Term second) {
  uint64_t hash = pair_hash(first, second);
  return filter_bits(hash) & ~inverted->filter[hash_place(hash, inverted->filter_words)]
             ? 0
             : pair_slot(inverted, first, second)->list;
}

#endif
