/* The tests that could be offered for one target: the parts that refinement has reached, and counts
 * of their bindings. Most are never offered, as a learner's every step passes over all that are. */
#ifndef LAKATOS_MODEL_PARTS_PART_POOL_H
#define LAKATOS_MODEL_PARTS_PART_POOL_H

#include "model/parts/part_test.h"
#include "search/noisy/refinement_cache.h"

enum { NO_PART = UINT32_MAX };

/* The counts of one variable are consecutive, with the lowest `least` first. */
typedef struct {
  const Body *part;
  const Word *cover;
  uint32_t least, counted; /* as in PartTest */
  uint32_t parent;         /* the entry that it refines or counts, or NO_PART */
  uint32_t size, support;  /* its literals, and the examples that it covers */
  float bits;              /* to name it, step by step from the empty body */
  bool open;               /* it may have refinements that are not in the pool */
  bool has_counts;         /* they have been looked for */
  bool usable; /* no smaller entry covers the same, and Prolog is not known to refuse it */
  size_t children_seen;
} PooledPart;

typedef struct {
  Sample *sample;
  RefinementCache *cache;
  size_t target;
  VEC(PooledPart) entries;
  struct kh_entry_by_hash_s *by_identity, *by_cover;
  PartRunner runner;
  SpaceScratch scratch;
  long steps;
  Arena arena;
} PartPool;

/* Starts with the empty body of each form of the target's head. Only the plain head's is refined.
 */
void part_pool_init(PartPool *pool, Sample *sample, RefinementCache *cache, size_t target);
void part_pool_free(PartPool *pool);
/* Adds the refinements of these open entries, and their counts. */
void part_pool_refine(PartPool *pool, const uint32_t *entries, size_t count);
/* False if the bias rules the entry out, or Prolog would throw, take long or answer otherwise. */
bool part_pool_test(PartPool *pool, const PooledPart *entry, PartTest *test);

#endif
