/* The refinements of parts, made when first needed and then remembered. */
#ifndef LAKATOS_SEARCH_NOISY_REFINEMENT_CACHE_H
#define LAKATOS_SEARCH_NOISY_REFINEMENT_CACHE_H

#include "search/noisy/body_pool.h"

typedef struct Nursery Nursery;

typedef struct {
  Body *const *items;
  size_t count;
  const Body *parent; /* the form of the part whose moves are counted */
  size_t moves_tried; /* SIZE_MAX once all are */
} Brood;

/* What it makes goes in the stock. */
Nursery *nursery_new(Sample *sample, Stock *parts);
void nursery_free(Nursery *nursery);
/* The part without literals, whose refinements start all others. */
const Body *nursery_root(const Nursery *nursery, size_t subject);
/* Refines these parts on all threads, and returns the steps taken. A part that is dear to refine is
 * left half done, to be taken further when it is asked for again. */
long nursery_refine(Nursery *nursery, const Body *const *parts, size_t count);
/* All that refining has taken. */
long nursery_steps(const Nursery *nursery);
/* Empty until the part has been refined. Safe on many threads. */
Brood nursery_brood(const Nursery *nursery, const Body *part);

#endif
