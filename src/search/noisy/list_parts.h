/* Listing every part that a program under the cutoff may need, up to a length. */
#ifndef LAKATOS_SEARCH_NOISY_LIST_PARTS_H
#define LAKATOS_SEARCH_NOISY_LIST_PARTS_H

#include "search/noisy/body_pool.h"

typedef struct PartLister PartLister;

typedef struct {
  bool cut;      /* a longer part may be needed too */
  bool doubtful; /* a part was left out because it threw or ran out of steps */
} PartOmissions;

/* The ceiling may fall between steps. */
PartLister *part_lister_new(Sample *sample, const Cutoff *cutoff, BodyPool *parts,
                            unsigned longest);
void part_lister_free(PartLister *lister);
/* Adds to the pool, and returns the steps taken. */
long part_lister_step(PartLister *lister);
bool part_lister_finished(const PartLister *lister);
PartOmissions part_lister_omissions(const PartLister *lister);

#endif
