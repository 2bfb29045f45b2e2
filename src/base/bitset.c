#include "base/bitset.h"

void bitset_fill(Word *set, size_t members) {
  for (size_t w = 0; w < bitset_words(members); w++)
    set[w] = low_bits(members - w * WORD_BITS);
}

VECTOR_KERNEL void bitset_and(Word *result, const Word *a, const Word *b, size_t words) {
  for (size_t w = 0; w < words; w++)
    result[w] = a[w] & b[w];
}

VECTOR_KERNEL void bitset_or(Word *result, const Word *a, const Word *b, size_t words) {
  for (size_t w = 0; w < words; w++)
    result[w] = a[w] | b[w];
}

VECTOR_KERNEL void bitset_minus(Word *result, const Word *a, const Word *b, size_t words) {
  for (size_t w = 0; w < words; w++)
    result[w] = a[w] & ~b[w];
}

bool bitset_subset(const Word *a, const Word *b, size_t words) {
  for (size_t w = 0; w < words; w++)
    if (a[w] & ~b[w])
      return false;
  return true;
}

/* Clones cannot be keyed on the vector population count, so these are chosen by hand. */
#define COUNT_KERNEL(name)                                                                         \
  static size_t name(const Word *a, const Word *b, size_t words) {                                 \
    size_t count = 0;                                                                              \
    for (size_t w = 0; w < words; w++)                                                             \
      count += (size_t)__builtin_popcountll(a[w] & b[w]);                                          \
    return count;                                                                                  \
  }

COUNT_KERNEL(count_portable)

#ifdef __x86_64__
#ifndef __clang__
#pragma GCC optimize("O3")
#endif
__attribute__((target("popcnt"))) COUNT_KERNEL(count_popcnt);
__attribute__((target("avx512f,avx512vpopcntdq,popcnt"))) COUNT_KERNEL(count_avx512);

static const CountKernel KERNELS[] = {count_portable, count_popcnt, count_avx512};

static size_t supported_kernels(void) {
  return __builtin_cpu_supports("avx512vpopcntdq") ? 3 : __builtin_cpu_supports("popcnt") ? 2 : 1;
}
#else
static const CountKernel KERNELS[] = {count_portable};

static size_t supported_kernels(void) { return 1; }
#endif

size_t bitset_count_kernels(const CountKernel **kernels) {
  *kernels = KERNELS;
  return supported_kernels();
}

size_t bitset_count_and(const Word *a, const Word *b, size_t words) {
  return KERNELS[supported_kernels() - 1](a, b, words);
}

size_t bitset_count(const Word *set, size_t words) { return bitset_count_and(set, set, words); }
