/* A square of bits: a word for each row. */
#ifndef LAKATOS_BASE_BIT_SQUARE_H
#define LAKATOS_BASE_BIT_SQUARE_H

#include "base/bitset.h"

/* Swaps rows and columns, by halves. Inlined so that a VECTOR_KERNEL caller vectorises it. */
static inline __attribute__((always_inline)) void bit_square_transpose(Word square[WORD_BITS]) {
  Word mask = low_bits(WORD_BITS / 2);
#pragma GCC unroll 6
  for (size_t half = WORD_BITS / 2; half; half /= 2, mask ^= mask << half)
    for (size_t start = 0; start < WORD_BITS; start += 2 * half)
      for (size_t i = start; i < start + half; i++) {
        Word difference = ((square[i] >> half) ^ square[i + half]) & mask;
        square[i] ^= difference << half;
        square[i + half] ^= difference;
      }
}

#endif
