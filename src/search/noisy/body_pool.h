/* A store of bodies that keeps, for each coverage, only those that no other can replace. */
#ifndef LAKATOS_SEARCH_NOISY_BODY_POOL_H
#define LAKATOS_SEARCH_NOISY_BODY_POOL_H

#include "search/noisy/body.h"

typedef struct {
  const Sample *sample;
  bool of_rules; /* whole rules differ only in size; parts in all their traits */
  bool ties, strict;
  Bodies bodies; /* in order of arrival, retired ones too */
  struct kh_by_cover_s *by_cover;
  Arena arena;
} BodyPool;

/* Bodies that one thread found, on their way to a pool. */
typedef struct {
  Bodies bodies;
  Arena arena;
} BodyBatch;

BodyPool body_pool_new(const Sample *sample, const Cutoff *cutoff, bool of_rules);
void body_pool_free(BodyPool *pool);
/* Safe on many threads, while none adds. */
bool body_pool_wants(const BodyPool *pool, const Body *body);
/* Stores a copy if it is wanted, and returns it, or NULL. */
Body *body_pool_add(BodyPool *pool, const Body *body);
/* Stores a copy in any case. One that is not wanted is left out of `bodies`. */
Body *body_pool_keep(BodyPool *pool, const Body *body);

static inline void body_batch_add(const Sample *sample, BodyBatch *batch, const Body *body) {
  VEC_PUSH(batch->bodies, body_copy(sample, &batch->arena, body, NULL));
}
void body_batch_free(BodyBatch *batch);

/* Drops the bodies of a pool that others dominate, a block at a time. */
typedef struct {
  const BodyPool *pool;
  Cutoff cutoff;
  Bodies waiting, kept;
  size_t done;
  size_t reach; /* a body is compared with so many of the first that were kept */
} DominanceFilter;

DominanceFilter dominance_filter_new(const BodyPool *pool, const Cutoff *cutoff);
void dominance_filter_free(DominanceFilter *filter);
/* Returns the steps taken. */
long dominance_filter_step(DominanceFilter *filter);
static inline bool dominance_filter_finished(const DominanceFilter *filter) {
  return filter->done == filter->waiting.count;
}

#endif
