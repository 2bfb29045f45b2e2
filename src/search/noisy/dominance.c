/* PRUNE_DOMINANCE: a body can go if another can take its place at no cost (body_dominates). That is
 * transitive, so a body need only be compared with the earlier ones that were kept. */
#include "base/numbers.h"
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

static bool is_dominated(DominanceFilter *filter, const Body *body, size_t from) {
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
      if (2 * i >= filter->reach)
        filter->late++;
      return pruned_if(sample->run, PRUNE_DOMINANCE, true);
    }
  }
  return false;
}

static void drop_dominated(void *data, size_t job, size_t worker) {
  (void)worker;
  DominanceFilter *filter = data;
  size_t start = filter->done + job * BODIES_PER_JOB;

  for (size_t i = start; i < MIN(start + BODIES_PER_JOB, filter->waiting.count); i++)
    if (is_dominated(filter, filter->waiting.items[i], 0))
      filter->waiting.items[i] = NULL;
}

static void adjust_reach(DominanceFilter *filter, size_t count) {
  const Tuning *tuning = &filter->pool->sample->run->tuning;
  bool pays = filter->late * (size_t)tuning->dominated_share >= count;
  filter->reach = pays ? MIN(2 * filter->reach, (size_t)tuning->dominators)
                       : MAX(filter->reach / 2, (size_t)tuning->fewest_dominators);
}

long dominance_filter_step(DominanceFilter *filter) {
  Run *run = filter->pool->sample->run;
  size_t count = MIN(BODIES_PER_JOB * (size_t)run->tuning.dominance_jobs,
                     filter->waiting.count - filter->done),
         compared = filter->kept.count;
  filter->late = 0;
  parallel_for(run, (count + BODIES_PER_JOB - 1) / BODIES_PER_JOB, drop_dominated, filter);
  for (size_t end = filter->done + count; filter->done < end; filter->done++) {
    Body *body = filter->waiting.items[filter->done];
    if (body && !is_dominated(filter, body, compared))
      VEC_PUSH(filter->kept, body);
  }
  long steps = (long)(count * dominators(filter));
  if (filter->pool->of_rules && compared >= filter->reach)
    adjust_reach(filter, count);
  return steps;
}
