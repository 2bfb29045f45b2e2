/* PRUNE_DOMINANCE: a body can go if another can take its place at no cost (body_dominates). That is
 * transitive, so a body need only be compared with the earlier ones that were kept. */
#include "base/numbers.h"
#include "runtime/sharing.h"
#include "runtime/threads.h"
#include "search/noisy/body_pool.h"

enum { BODIES_PER_JOB = 16 };

/* A body can only be dominated by one that sorts before it. */
static int compare_bodies(const void *first, const void *second) {
  const Body *a = *(Body *const *)first, *b = *(Body *const *)second;
  int64_t differences[] = {(int64_t)a->traits.size - b->traits.size,
                           ((int64_t)a->tally.fp - a->tally.tp) - b->tally.fp + b->tally.tp,
                           (int64_t)a->traits.variables - b->traits.variables,
                           COMPARE(a->identity, b->identity)};
  return first_difference(differences, COUNT_OF(differences));
}

DominanceFilter dominance_filter_new(const BodyPool *pool, const Cutoff *cutoff) {
  DominanceFilter filter = {pool, .cutoff = *cutoff,
                            .reach = (size_t)pool->sample->run->tuning.dominators};
  VEC_EACH (body, pool->bodies)
    if (!(*body)->retired &&
        (*body)->tally.tp >= cutoff_support(pool->sample, cutoff, (*body)->traits.size))
      VEC_PUSH(filter.waiting, *body);
  VEC_SORT(filter.waiting, compare_bodies);
  if (cutoff->strict) {
    VEC_APPEND(filter.kept, filter.waiting.items, filter.waiting.count);
    filter.done = filter.waiting.count;
  }
  return filter;
}

void dominance_filter_free(DominanceFilter *filter) {
  VEC_FREE(filter->waiting);
  VEC_FREE(filter->kept);
}

static size_t dominators(const DominanceFilter *filter) {
  return MIN(filter->kept.count, filter->reach);
}

/* The second is dominated only by the later half of the bodies that it is compared with. */
typedef enum { UNDOMINATED, DOMINATED_LATE, DOMINATED_EARLY } Dominance;

static Dominance judge_body(const DominanceFilter *filter, const Body *body, size_t from) {
  const Sample *sample = filter->pool->sample;
  const Cost *cost = &sample->cost;
  for (size_t i = from, end = dominators(filter); i < end; i++) {
    const Body *other = filter->kept.items[i];
    Price saved = cost->literal * (body->traits.size - other->traits.size);
    if (cost->fn * ((Price)body->tally.tp - other->tally.tp) <= saved &&
        cost->fp * ((Price)other->tally.fp - body->tally.fp) <= saved &&
        (filter->pool->of_rules ? other->traits.recursive_rules <= body->traits.recursive_rules
                                : traits_can_replace(other->traits, body->traits)) &&
        body_dominates(sample, &filter->cutoff, other, body)) {
      count_pruned(sample->run, PRUNE_DOMINANCE, 1);
      return 2 * i >= filter->reach ? DOMINATED_LATE : DOMINATED_EARLY;
    }
  }
  return UNDOMINATED;
}

/* Nanoseconds to compare two bodies. */
enum { COMPARISON_WORK = 5 };

/* The next waiting bodies, each compared with those that were kept before any of them. */
typedef struct {
  const DominanceFilter *filter;
  size_t count, first_job;
  uint8_t *verdicts; /* a Dominance for each place of each job */
} DominanceRound;

static void judge_job(void *data, size_t job, size_t worker) {
  (void)worker;
  const DominanceRound *round = data;
  const DominanceFilter *filter = round->filter;
  size_t first = (round->first_job + job) * BODIES_PER_JOB;
  for (size_t i = first; i < MIN(first + BODIES_PER_JOB, round->count); i++)
    round->verdicts[i] = judge_body(filter, filter->waiting.items[filter->done + i], 0);
}

static void perform_jobs(void *data, JobRange jobs, Bytes *outcome) {
  DominanceRound *round = data;
  round->first_job = jobs.first;
  parallel_for(round->filter->pool->sample->run, jobs.count, judge_job, round);
  bytes_add(outcome, round->verdicts + jobs.first * BODIES_PER_JOB, jobs.count * BODIES_PER_JOB);
}

static void absorb_verdicts(void *data, const Parcels *parcels) {
  const DominanceRound *round = data;
  VEC_EACH (parcel, *parcels)
    memcpy(round->verdicts + parcel->jobs.first * BODIES_PER_JOB, parcel->outcome.items,
           parcel->jobs.count * BODIES_PER_JOB);
}

/* The caller frees the verdicts. */
static uint8_t *judge_round(const DominanceFilter *filter, size_t count) {
  Run *run = filter->pool->sample->run;
  size_t jobs = (count + BODIES_PER_JOB - 1) / BODIES_PER_JOB;
  DominanceRound round = {filter, count, .verdicts = NEW(uint8_t, jobs * BODIES_PER_JOB)};
  if (run->sharing && jobs > 1 &&
      (long)(count * dominators(filter)) >= run->tuning.shared_round / COMPARISON_WORK)
    share_batch(run, &(SharedBatch){&round, jobs, hash_step(filter->done, filter->kept.count),
                                    perform_jobs, absorb_verdicts, jobs});
  else
    parallel_for(run, jobs, judge_job, &round);
  return round.verdicts;
}

static void adjust_reach(DominanceFilter *filter, size_t late, size_t count) {
  const Tuning *tuning = &filter->pool->sample->run->tuning;
  bool pays = late * (size_t)tuning->dominated_share >= count;
  filter->reach = pays ? MIN(2 * filter->reach, (size_t)tuning->dominators)
                       : MAX(filter->reach / 2, (size_t)tuning->fewest_dominators);
}

/* Once new survivors would be compared with nothing, rounds grow, so that ranks can share them. */
static size_t round_size(const DominanceFilter *filter) {
  enum { MOST_JOBS = 256 };
  const Tuning *tuning = &filter->pool->sample->run->tuning;
  size_t count = BODIES_PER_JOB * (size_t)tuning->dominance_jobs;
  if (filter->kept.count >= filter->reach)
    count = MAX(count, MIN(filter->done / (size_t)tuning->round_share, BODIES_PER_JOB * MOST_JOBS));
  return MIN(count, filter->waiting.count - filter->done);
}

long dominance_filter_step(DominanceFilter *filter) {
  size_t compared = filter->kept.count, count = round_size(filter);
  uint8_t *verdicts = judge_round(filter, count);
  size_t late = 0;
  for (size_t i = 0; i < count; i++) {
    Body *body = filter->waiting.items[filter->done++];
    Dominance verdict = verdicts[i] ? verdicts[i] : judge_body(filter, body, compared);
    late += verdict == DOMINATED_LATE;
    if (verdict == UNDOMINATED)
      VEC_PUSH(filter->kept, body);
  }
  free(verdicts);
  long steps = (long)(count * dominators(filter));
  if (filter->pool->of_rules && compared >= filter->reach)
    adjust_reach(filter, late, count);
  return steps;
}
