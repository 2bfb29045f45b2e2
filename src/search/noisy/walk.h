/* Listing every part that a sought program may need, up to a length. */
#ifndef LAKATOS_SEARCH_NOISY_WALK_H
#define LAKATOS_SEARCH_NOISY_WALK_H

#include "search/noisy/body_pool.h"

typedef struct Walk Walk;

typedef struct {
  bool cut;      /* a longer part may be needed too */
  bool doubtful; /* a part was left out because it threw or ran out of steps */
} WalkNotes;

/* Parts must also cover `support` positives. The quest's ceiling may fall between steps. */
Walk *walk_new(Sample *sample, const Quest *quest, Stock *parts, unsigned longest, size_t support);
void walk_free(Walk *walk);
/* Adds to the stock, and returns the steps taken. */
long walk_step(Walk *walk);
bool walk_finished(const Walk *walk);
WalkNotes walk_notes(const Walk *walk);

#endif
