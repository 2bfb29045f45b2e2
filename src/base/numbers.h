/* Ordering numbers, and short lists of them used as sets. */
#ifndef LAKATOS_BASE_NUMBERS_H
#define LAKATOS_BASE_NUMBERS_H

#include "base/memory.h"

#include <stdbool.h>

/* -1, 0 or 1, for a sort. A subtraction could overflow, or lose a fraction. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

/* Sorts 64-bit keys, least first. */
static inline int compare_keys(const void *a, const void *b) {
  return COMPARE(*(const uint64_t *)a, *(const uint64_t *)b);
}

/* Sorts numbers that are not NaN, least first. */
static inline int compare_doubles(const void *a, const void *b) {
  return COMPARE(*(const double *)a, *(const double *)b);
}

static inline bool numbers_have(const Numbers *numbers, size_t wanted) {
  VEC_EACH (number, *numbers)
    if (*number == wanted)
      return true;
  return false;
}

/* Appends the number unless it is there, and returns whether it did. */
static inline bool numbers_include(Numbers *numbers, uint32_t number) {
  if (numbers_have(numbers, number))
    return false;
  VEC_PUSH(*numbers, number);
  return true;
}

#endif
