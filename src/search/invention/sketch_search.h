/* The search over sketches (sketch.h), for one target and one sample.
 *
 * Sketches of one shape, with the same number of literals in each place, form a batch. A job adds a
 * rule of one shape to each sketch of a batch, and either finishes programs or fills a new batch.
 * The job that has done least goes next. So a program of many short rules, which are few, does not
 * wait for every smaller one with a long rule, and programs do not come strictly in order of size.
 */
#ifndef LAKATOS_SEARCH_INVENTION_SKETCH_SEARCH_H
#define LAKATOS_SEARCH_INVENTION_SKETCH_SEARCH_H

#include "search/invention/sketch.h"

typedef struct {
  VEC(Sketch) sketches;
  unsigned size, rules, depth;
  unsigned bounded_rules; /* those that max_clauses counts */
  unsigned own_rules;     /* the open predicate's, without calls */
  unsigned last_length;   /* of the last of those; they come shortest first */
  bool recurses;
  double penalty; /* on the work of its jobs, for a shape that is seldom needed */
} SketchBatch;

typedef struct {
  const SketchBatch *batch;
  SketchBatch *result; /* NULL for a job that finishes programs */
  SketchKind kind;
  unsigned length, calls; /* of the rule's literals: those of the background, and the others */
  bool negated;
  size_t sketch, scope, pattern, item; /* where it is to go on */
  long work, guess;                    /* so far, and before it starts */
  double factor;                       /* on those, to give its place in the order */
} SketchJob;

typedef struct {
  Listing listing;
  SketchSample sample;
  Specification specification, trial;
  Price literal; /* the price of one */
  Price bound;   /* on the sample; a program must cost less */
  unsigned most_size, most_rules, most_bounded_rules;
  unsigned first_invented, most_invented; /* the number of its first invention, and how many */
  bool allows_flat;                       /* a program need not invent */

  VEC(SketchBatch *) batches;
  VEC(SketchJob) jobs;
  uint32_t origins;
  Word *useful;

  bool has_found;
  Sketch found; /* with its last rule */
  Price found_price;
} SketchSearch;

/* The listing, the sample and the limits must be set. */
void sketch_search_start(SketchSearch *search);
void sketch_search_free(SketchSearch *search);
/* Goes on for about `work` steps, or until it has found a program. Returns the steps taken. It has
 * ended when it has no jobs. */
long sketch_search_run(SketchSearch *search, long work);

/* For the search itself. Returns whether the job has ended, and otherwise it has paused. */
bool sketch_job_run(SketchSearch *search, SketchJob *job);

/* The size of the smallest program that the job can lead to. */
static inline unsigned sketch_job_size(const SketchJob *job) {
  return job->batch->size + 1 + job->length + job->calls + (job->result ? 2 : 0);
}

#endif
