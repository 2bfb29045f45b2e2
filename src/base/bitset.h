/* Bitsets as plain arrays of words. Callers keep the bits past the last member zero. */
#ifndef LAKATOS_BASE_BITSET_H
#define LAKATOS_BASE_BITSET_H

#include "base/memory.h"

/* Compiles a function once for each instruction set; the loader picks the best that runs. */
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__) && !defined(__clang__)
#define VECTOR_KERNEL __attribute__((target_clones("arch=x86-64-v3", "default"), optimize("O3")))
#else
#define VECTOR_KERNEL
#endif

typedef uint64_t Word;
enum { WORD_BITS = 64 };

#define BIT(index) ((Word)1 << (index))

static inline Word low_bits(size_t count) { return count < WORD_BITS ? BIT(count) - 1 : ~(Word)0; }
static inline unsigned count_bits(Word word) { return (unsigned)__builtin_popcountll(word); }
static inline unsigned lowest_bit(Word word) { return (unsigned)__builtin_ctzll(word); }

/* Visits the members of one word, in order. */
#define EACH_BIT(index, word)                                                                      \
  for (Word index##_rest = (word), (index);                                                        \
       index##_rest && ((index) = lowest_bit(index##_rest), true);                                 \
       index##_rest &= index##_rest - 1)

static inline size_t bitset_words(size_t members) { return (members + WORD_BITS - 1) / WORD_BITS; }
static inline Word *bitset_new(size_t members) { return NEW(Word, bitset_words(members)); }
static inline bool bitset_has(const Word *set, size_t i) { return set[i / 64] >> (i % 64) & 1; }
static inline void bitset_add(Word *set, size_t i) { set[i / 64] |= BIT(i % 64); }
static inline void bitset_remove(Word *set, size_t i) { set[i / 64] &= ~BIT(i % 64); }

/* The first member from `from` on, or SIZE_MAX. */
static inline size_t bitset_next(const Word *set, size_t words, size_t from) {
  Word wanted = ~low_bits(from % WORD_BITS);
  for (size_t w = from / WORD_BITS; w < words; w++, wanted = ~(Word)0)
    if (set[w] & wanted)
      return w * WORD_BITS + lowest_bit(set[w] & wanted);
  return SIZE_MAX;
}

#define BITSET_EACH(index, set, words)                                                             \
  for (size_t(index) = bitset_next(set, words, 0); (index) != SIZE_MAX;                            \
       (index) = bitset_next(set, words, (index) + 1))

void bitset_fill(Word *set, size_t members);
/* `result` may be either operand. */
void bitset_and(Word *result, const Word *a, const Word *b, size_t words);
void bitset_or(Word *result, const Word *a, const Word *b, size_t words);
void bitset_minus(Word *result, const Word *a, const Word *b, size_t words);
bool bitset_subset(const Word *a, const Word *b, size_t words);

size_t bitset_count(const Word *set, size_t words);
size_t bitset_count_and(const Word *a, const Word *b, size_t words);

/* The ways of counting that this processor runs, from the portable one to the one in use. */
typedef size_t (*CountKernel)(const Word *a, const Word *b, size_t words);
size_t bitset_count_kernels(const CountKernel **kernels);

#endif
