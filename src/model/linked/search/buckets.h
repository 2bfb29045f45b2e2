/* One cell of a join's tuples, sorted into a few buckets, so that one pass over the tuples tries
 * every filter on that cell. */
#ifndef LAKATOS_MODEL_LINKED_SEARCH_BUCKETS_H
#define LAKATOS_MODEL_LINKED_SEARCH_BUCKETS_H

#include "model/linked/full_schema.h"
#include "model/linked/tuples.h"

enum { MOST_BOUNDS = 63, MOST_BUCKETS = MOST_BOUNDS + 2, MISSING_BUCKET = 0 };

/* If it is ordered, bucket i + 1 has the cells up to bounds[i], and the last those above them all.
 * Otherwise bucket i + 1 has the cells that equal bounds[i], and the last the other values. */
typedef struct {
  JoinCell cell;
  bool ordered;
  bool has_missing; /* in a row that is there */
  uint32_t count;
  double bounds[MOST_BOUNDS + 1]; /* rising, and then infinite */
  uint8_t *buckets;               /* by tuple */
} Bucketing;

/* The number of bounds below the value. */
static inline uint32_t bounds_below(const double *bounds, double value) {
  uint32_t below = 0;
  for (uint32_t step = (MOST_BOUNDS + 1) / 2; step; step /= 2)
    below += bounds[below + step - 1] < value ? step : 0;
  return below;
}

/* Makes none if the cell is always missing, and two for a few whole numbers, which may be codes. */
size_t make_bucketings(const BoundSchema *bound, const Tuples *tuples, JoinCell cell,
                       Bucketing made[2]);
/* One with finer bounds on either side of `number`, up to the next of the coarse ones. */
Bucketing finer_bucketing(const BoundSchema *bound, const Tuples *tuples, const Bucketing *coarse,
                          double number);
/* The filter for the buckets from 1 to `last`, or with `above` for the rest. */
RowFilter bound_filter(const Bucketing *bucketing, size_t last, bool above);
/* The filter for these buckets of values. Its list is made in the arena. */
RowFilter values_filter(const BoundSchema *bound, const Bucketing *bucketing,
                        const uint8_t *buckets, size_t count, Arena *arena);
RowFilter missing_filter(const BoundSchema *bound, const Bucketing *bucketing, bool missing);

Numbers every_tuple(const Tuples *tuples);

#endif
