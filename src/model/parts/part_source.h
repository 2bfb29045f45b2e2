/* A task's tests for one target, grown where a model errs. The examples are the sample's bits. */
#ifndef LAKATOS_MODEL_PARTS_PART_SOURCE_H
#define LAKATOS_MODEL_PARTS_PART_SOURCE_H

#include "base/hash.h"
#include "model/parts/part_pool.h"
#include "model/tests.h"

typedef struct {
  PartTest meaning;
  uint32_t entry; /* in the pool */
} OfferedPart;

typedef struct {
  TestSource source;
  Response response;
  PartPool pool;
  VEC(OfferedPart) offered; /* by test */
  VEC(struct PartStanding) standings;
  double most_steps;
  Random random;
} PartSource;

/* The target gets one of `shares` of the work that --effort allows. */
void part_source_open(PartSource *parts, Sample *sample, RefinementCache *cache, size_t target,
                      size_t shares);
void part_source_close(PartSource *parts);

#endif
