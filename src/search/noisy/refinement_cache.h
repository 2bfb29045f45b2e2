/* The refinements of parts, made when first needed and then remembered. */
#ifndef LAKATOS_SEARCH_NOISY_REFINEMENT_CACHE_H
#define LAKATOS_SEARCH_NOISY_REFINEMENT_CACHE_H

#include "search/noisy/body_pool.h"

typedef struct RefinementCache RefinementCache;

typedef struct {
  Body *const *items;
  size_t count;
  const Body *parent; /* the part, in the order of literals that its moves come from */
  size_t moves_tried; /* SIZE_MAX once all are */
} Refinements;

/* What it makes goes in `parts`. */
RefinementCache *refinement_cache_new(Sample *sample, BodyPool *parts);
void refinement_cache_free(RefinementCache *cache);
/* The part without literals, whose refinements start all others. */
const Body *refinement_cache_root(const RefinementCache *cache, size_t head);
/* Refines these parts on all threads, and returns the steps taken. A part that is slow to refine is
 * left half done, to be taken further when it is asked for again. */
long refinement_cache_refine(RefinementCache *cache, const Body *const *parts, size_t count);
/* All that refining has taken. */
long refinement_cache_steps(const RefinementCache *cache);
/* Empty until the part has been refined. Safe on many threads. */
Refinements cached_refinements(const RefinementCache *cache, const Body *part);

#endif
