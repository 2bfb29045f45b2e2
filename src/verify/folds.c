#include "verify/folds.h"

#include "base/hash.h"
#include "base/numbers.h"

/* Shuffles the items, sorts them by class, and deals them out like cards. */
uint32_t *assign_folds(const uint32_t *strata, size_t count, size_t folds, uint64_t seed) {
  uint32_t *shuffled = NEW(uint32_t, count), *fold_of = NEW(uint32_t, count);
  uint64_t *keys = NEW(uint64_t, count);
  for (size_t i = 0; i < count; i++)
    shuffled[i] = (uint32_t)i;
  random_shuffle(&(Random){seed}, shuffled, count);
  for (size_t i = 0; i < count; i++)
    keys[i] = (uint64_t)strata[shuffled[i]] << 32 | i;
  qsort(keys, count, sizeof *keys, compare_keys);
  for (size_t i = 0; i < count; i++)
    fold_of[shuffled[(uint32_t)keys[i]]] = (uint32_t)(i % folds);
  free(keys);
  free(shuffled);
  return fold_of;
}
