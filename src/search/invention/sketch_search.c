/* Which jobs there are, and which goes next. */
#include "search/invention/sketch_search.h"

#include <math.h>

/* A job is guessed to take this long for each sketch, and so many times as long with one more
 * literal. It runs for at least so long at a time. */
enum { SKETCH_WORK = 500, LITERAL_FACTOR = 3, SHORTEST_SLICE = 50000 };
/* A batch takes far longer to use than to fill. Without negation, an invention only helps by having
 * several rules or uses, and few programs call one twice in a rule. */
enum { FILLING_PENALTY = 2, POSITIVE_PENALTY = 2, CALL_PENALTY = 2 };
/* Of two jobs that take equally long, that for smaller programs is the likelier to be needed. */
static const double SIZE_FACTOR = 1.6;

static SketchBatch *result_of(SketchSearch *search, const SketchJob *job) {
  const SketchBatch *batch = job->batch;
  SketchBatch result = *batch;
  memset(&result.sketches, 0, sizeof result.sketches);
  result.size += 1 + job->length + job->calls;
  result.rules++;
  result.bounded_rules += batch->depth > 0;
  result.recurses |= job->kind == SKETCH_RECURSION;
  if (job->kind == SKETCH_RULE) {
    result.own_rules++;
    result.last_length = job->length;
  } else if (job->kind == SKETCH_CALLER) {
    result.depth++;
    result.own_rules = result.last_length = 0;
    result.penalty *= (job->negated ? 1 : POSITIVE_PENALTY) * pow(CALL_PENALTY, job->calls - 1);
  }
  VEC_PUSH(search->batches, duplicate(&result, 1, sizeof result));
  return VEC_LAST(search->batches);
}

static bool is_too_large(const SketchSearch *search, const SketchJob *job) {
  unsigned size = sketch_job_size(job);
  return size > search->most_size || search->literal * size >= search->bound;
}

/* With `fills`, the programs have this rule and at least one more. */
static void add_job(SketchSearch *search, SketchJob job, bool fills) {
  const SketchBatch *batch = job.batch;
  unsigned bounded = batch->bounded_rules + (batch->depth > 0) +
                     (fills && (batch->depth || job.kind == SKETCH_CALLER));
  if (job.length > LONGEST_LISTED ||
      job.length + job.calls > search->listing.space->task->limits.max_body ||
      batch->rules + 1 + fills > search->most_rules || bounded > search->most_bounded_rules)
    return;
  job.result = fills ? result_of(search, &job) : NULL;
  job.factor = (fills ? FILLING_PENALTY * job.result->penalty : batch->penalty) *
               pow(SIZE_FACTOR, sketch_job_size(&job));
  VEC_PUSH(search->jobs, job);
}

/* A rule that is just one call only renames the callee, unless it is a negation that no other
 * undoes. */
static void add_callers(SketchSearch *search, SketchJob job) {
  const SketchBatch *batch = job.batch;
  job.kind = SKETCH_CALLER;
  for (job.calls = 1; job.calls <= MOST_CALLS; job.calls++)
    for (int negated = search->listing.space->narrowing.negation; negated >= 0; negated--) {
      job.negated = negated;
      job.length = job.calls == 1 && (!negated || (batch->depth && !batch->own_rules));
      add_job(search, job, true);
    }
}

static void add_first_jobs(SketchSearch *search, const SketchBatch *batch) {
  SketchJob job = {batch, .kind = SKETCH_RULE, MAX(1, batch->last_length),
                   .guess = SKETCH_WORK * (long)batch->sketches.count};
  if (batch->depth || search->allows_flat)
    add_job(search, job, false);
  add_job(search, job, true);
  if (!batch->recurses && batch->depth < search->most_invented)
    add_callers(search, job);
  if (search->listing.space->task->limits.recursion && batch->depth && !batch->own_rules &&
      !batch->recurses)
    add_job(search, (SketchJob){batch, .kind = SKETCH_RECURSION, 0, 1, .guess = job.guess}, true);
}

static void follow_job(SketchSearch *search, SketchJob job) {
  if (job.result && job.result->sketches.count)
    add_first_jobs(search, job.result);
  add_job(search,
          (SketchJob){job.batch, NULL, job.kind, job.length + 1, job.calls, job.negated,
                      .guess = LITERAL_FACTOR * job.work},
          job.result);
}

void sketch_search_start(SketchSearch *search) {
  search->specification = search->trial =
      (Specification){&search->listing, .sample = &search->sample};
  search->useful = bitset_new(listing_most_rows(&search->listing));
  VEC_PUSH(search->batches, NEW(SketchBatch, 1));
  SketchBatch *first = VEC_LAST(search->batches);
  first->penalty = 1;
  VEC_PUSH(first->sketches, (Sketch){.kind = SKETCH_START});
  add_first_jobs(search, first);
}

void sketch_search_free(SketchSearch *search) {
  VEC_EACH (batch, search->batches) {
    VEC_FREE((*batch)->sketches);
    free(*batch);
  }
  VEC_FREE(search->batches);
  VEC_FREE(search->jobs);
  specification_free(&search->specification);
  specification_free(&search->trial);
  free(search->useful);
  listing_free(&search->listing);
  *search = (SketchSearch){0};
}

/* Drops the jobs that can no longer beat the bound. */
static SketchJob *next_job(SketchSearch *search) {
  SketchJob *next = NULL, *kept = search->jobs.items;
  double least = INFINITY;
  VEC_EACH (job, search->jobs) {
    if (is_too_large(search, job))
      continue;
    double place = (double)MAX(job->work, job->guess) * job->factor;
    if (place < least)
      least = place, next = kept;
    if (kept++ != job)
      kept[-1] = *job;
  }
  search->listing.work += 4 * (long)search->jobs.count;
  search->jobs.count = (size_t)(kept - search->jobs.items);
  return next;
}

long sketch_search_run(SketchSearch *search, long work) {
  Listing *listing = &search->listing;
  const Database *database = listing->space->database;
  long start = listing->work, end = start + database_work(database) + work;
  search->has_found = false;
  for (SketchJob *job; !search->has_found && (job = next_job(search));) {
    long before = listing->work + database_work(database);
    listing->limit = MIN(end, before + MAX(SHORTEST_SLICE, MAX(job->work, job->guess) / 2));
    bool ended = sketch_job_run(search, job);
    long now = listing->work + database_work(database);
    job->work += now - before;
    if (ended) {
      SketchJob done = *job;
      *job = search->jobs.items[--search->jobs.count];
      follow_job(search, done);
    }
    if (now >= end || run_stopped(database->task->run))
      break;
  }
  return listing->work - start;
}
