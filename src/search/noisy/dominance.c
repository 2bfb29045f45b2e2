/* Dominance is transitive, so a body need only be compared with the earlier ones that were kept. */
#include "base/numbers.h"
#include "runtime/threads.h"
#include "search/noisy/body_pool.h"

/* The smallest bodies do nearly all the dominating, so only the first are asked. */
enum { BLOCK = 256, JOB = 16, MOST_ASKED = 2048 };

/* A body can only be dominated by one that sorts before it. */
static int compare_bodies(const void *first, const void *second) {
  const Body *a = *(Body *const *)first, *b = *(Body *const *)second;
  int64_t differences[] = {(int64_t)a->traits.size - b->traits.size,
                           ((int64_t)a->tally.fp - a->tally.tp) - b->tally.fp + b->tally.tp,
                           (int64_t)a->traits.variables - b->traits.variables,
                           COMPARE(a->identity, b->identity)};
  return first_difference(differences, COUNT_OF(differences));
}

Sieve sieve_new(const Stock *stock, const Quest *quest) {
  Sieve sieve = {stock, .quest = *quest};
  VEC_EACH (body, stock->bodies)
    if (!(*body)->retired &&
        (*body)->tally.tp >= quest_support(stock->sample, quest, (*body)->traits.size))
      VEC_PUSH(sieve.waiting, *body);
  VEC_SORT(sieve.waiting, compare_bodies);
  if (quest->strict) {
    VEC_APPEND(sieve.kept, sieve.waiting.items, sieve.waiting.count);
    sieve.done = sieve.waiting.count;
  }
  return sieve;
}

void sieve_free(Sieve *sieve) {
  VEC_FREE(sieve->waiting);
  VEC_FREE(sieve->kept);
}

static bool is_dominated(const Sieve *sieve, const Body *body, size_t from) {
  const Sample *sample = sieve->stock->sample;
  const Cost *cost = &sample->cost;
  for (size_t i = from; i < MIN(sieve->kept.count, MOST_ASKED); i++) {
    const Body *other = sieve->kept.items[i];
    Price saved = cost->literal * (body->traits.size - other->traits.size);
    if (cost->fn * ((Price)body->tally.tp - other->tally.tp) <= saved &&
        cost->fp * ((Price)other->tally.fp - body->tally.fp) <= saved &&
        (sieve->stock->of_rules || traits_can_replace(other->traits, body->traits)) &&
        body_dominates(sample, &sieve->quest, other, body))
      return true;
  }
  return false;
}

static void sift_some(void *data, size_t job, size_t worker) {
  (void)worker;
  Sieve *sieve = data;
  size_t start = sieve->done + job * JOB;
  for (size_t i = start; i < MIN(start + JOB, sieve->waiting.count); i++)
    if (is_dominated(sieve, sieve->waiting.items[i], 0))
      sieve->waiting.items[i] = NULL;
}

long sieve_step(Sieve *sieve) {
  size_t count = MIN(BLOCK, sieve->waiting.count - sieve->done), compared = sieve->kept.count;
  parallel_for(sieve->stock->sample->run, (count + JOB - 1) / JOB, sift_some, sieve);
  for (size_t end = sieve->done + count; sieve->done < end; sieve->done++) {
    Body *body = sieve->waiting.items[sieve->done];
    if (body && !is_dominated(sieve, body, compared))
      VEC_PUSH(sieve->kept, body);
  }
  return (long)(count * MIN(sieve->kept.count, MOST_ASKED));
}
