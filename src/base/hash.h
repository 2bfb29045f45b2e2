/* khash on our allocator, xxHash, and a seeded generator. */
#ifndef LAKATOS_BASE_HASH_H
#define LAKATOS_BASE_HASH_H

#include "base/memory.h"

#define kcalloc(count, size) allocate_zeroed(count, size)
#define kmalloc(size) reallocate(NULL, 1, size)
#define krealloc(block, size) reallocate(block, 1, size)
#include <htslib/khash.h>
#include <xxhash.h>

static inline uint64_t hash_bytes(const void *bytes, size_t length) {
  return XXH3_64bits(bytes, length);
}

/* Folds one word into a running hash. The high bits are the well-mixed ones. */
static inline uint64_t hash_step(uint64_t hash, uint64_t word) {
  return (((hash << 26) | (hash >> 38)) ^ word) * 0x9E3779B97F4A7C15U;
}

/* The same seed gives the same sequence on every machine. */
typedef struct {
  uint64_t state;
} Random;

static inline uint64_t random_next(Random *random) {
  random->state += 0x9E3779B97F4A7C15U;
  return XXH3_64bits(&random->state, sizeof random->state);
}

static inline uint32_t random_below(Random *random, size_t bound) {
  return (uint32_t)(((random_next(random) >> 32) * bound) >> 32);
}

static inline double random_fraction(Random *random) {
  return (double)(random_next(random) >> 11) * 0x1p-53;
}

static inline void random_shuffle(Random *random, uint32_t *items, size_t count) {
  for (size_t left = count; left > 1; left--) {
    uint32_t chosen = random_below(random, left), last = items[left - 1];
    items[left - 1] = items[chosen];
    items[chosen] = last;
  }
}

#endif
