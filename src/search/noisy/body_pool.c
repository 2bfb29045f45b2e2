#include "search/noisy/body_pool.h"

#include "base/hash.h"

typedef struct {
  const Word *cover;
  uint32_t bytes, hash;
} Label;

#define hash_label(label) ((label).hash)
#define same_label(a, b) ((a).hash == (b).hash && !memcmp((a).cover, (b).cover, (a).bytes))
KHASH_INIT(shelves, Label, Body *, 1, hash_label, same_label)

BodyPool body_pool_new(const Sample *sample, const Cutoff *cutoff, bool of_rules) {
  return (BodyPool){sample, of_rules, cutoff->ties, cutoff->strict, .shelves = kh_init(shelves)};
}

void body_pool_free(BodyPool *pool) {
  kh_destroy(shelves, pool->shelves);
  VEC_FREE(pool->bodies);
  arena_free(&pool->arena);
  pool->shelves = NULL;
}

void body_batch_free(BodyBatch *batch) {
  VEC_FREE(batch->bodies);
  arena_free(&batch->arena);
}

static Label label_of(const BodyPool *pool, const Body *body) {
  size_t bytes = pool->sample->words * sizeof(Word);
  return (Label){body->cover, (uint32_t)bytes, (uint32_t)hash_bytes(body->cover, bytes)};
}

/* Both cover the same. The rules of a strict search have been checked, so they may be compared. */
static bool replaces(const BodyPool *pool, const Body *a, const Body *b) {
  if (pool->of_rules)
    return a->traits.size + pool->ties <= b->traits.size;
  if (pool->strict || (pool->ties && a->traits.size == b->traits.size))
    return body_same(pool->sample, a, b);
  return traits_can_replace(a->traits, b->traits);
}

static bool shelf_wants(const BodyPool *pool, const Body *shelf, const Body *body) {
  for (const Body *same_cover = shelf; same_cover; same_cover = same_cover->same_cover)
    if (!same_cover->retired && replaces(pool, same_cover, body))
      return false;
  return true;
}

static Body *find_shelf(const BodyPool *pool, Label label) {
  khint_t slot = kh_get(shelves, pool->shelves, label);
  return slot == kh_end(pool->shelves) ? NULL : kh_value(pool->shelves, slot);
}

bool body_pool_wants(const BodyPool *pool, const Body *body) {
  return shelf_wants(pool, find_shelf(pool, label_of(pool, body)), body);
}

static Body *store(BodyPool *pool, const Body *body, bool in_any_case) {
  Label label = label_of(pool, body);
  Body *shelf = find_shelf(pool, label);
  bool wanted = shelf_wants(pool, shelf, body);
  if (!wanted && !in_any_case)
    return NULL;
  Body *copy = body_copy(pool->sample, &pool->arena, body, shelf ? shelf->cover : NULL);
  if (!wanted)
    return copy;
  for (Body *same_cover = shelf, *next; same_cover; same_cover = next) {
    next = same_cover->same_cover;
    same_cover->retired |= replaces(pool, copy, same_cover);
    if (!same_cover->retired)
      same_cover->same_cover = copy->same_cover, copy->same_cover = same_cover;
  }
  label.cover = copy->cover;
  khint_t slot = kh_put(shelves, pool->shelves, label, &(int){0});
  kh_value(pool->shelves, slot) = copy;
  VEC_PUSH(pool->bodies, copy);
  return copy;
}

Body *body_pool_add(BodyPool *pool, const Body *body) { return store(pool, body, false); }
Body *body_pool_keep(BodyPool *pool, const Body *body) { return store(pool, body, true); }

void body_pool_take(BodyPool *pool, BodyBatch *batch) {
  VEC_EACH (body, batch->bodies)
    body_pool_add(pool, *body);
  batch->bodies.count = 0;
  arena_clear(&batch->arena);
}
