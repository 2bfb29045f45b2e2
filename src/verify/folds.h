/* Stratified folds for cross-validation. */
#ifndef LAKATOS_VERIFY_FOLDS_H
#define LAKATOS_VERIFY_FOLDS_H

#include "base/memory.h"

/* The fold, below `folds`, of each of `count` items; the caller frees it. `strata` holds each
 * item's class, as any number. Two folds differ by at most one item, in all and in each class. */
uint32_t *assign_folds(const uint32_t *strata, size_t count, size_t folds, uint64_t seed);

#endif
