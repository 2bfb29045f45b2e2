#include "search/noisy/body_pool.h"

#include "base/hash.h"

typedef struct {
  const Word *cover;
  uint32_t bytes, hash;
} CoverKey;

#define hash_cover(key) ((key).hash)
#define same_cover_key(a, b) ((a).hash == (b).hash && !memcmp((a).cover, (b).cover, (a).bytes))
KHASH_INIT(by_cover, CoverKey, Body *, 1, hash_cover, same_cover_key)

BodyPool body_pool_new(const Sample *sample, const Cutoff *cutoff, bool of_rules) {
  return (BodyPool){sample, of_rules, cutoff->ties, cutoff->strict, .by_cover = kh_init(by_cover)};
}

void body_pool_free(BodyPool *pool) {
  kh_destroy(by_cover, pool->by_cover);
  VEC_FREE(pool->bodies);
  arena_free(&pool->arena);
  pool->by_cover = NULL;
}

void body_batch_free(BodyBatch *batch) {
  VEC_FREE(batch->bodies);
  arena_free(&batch->arena);
}

static CoverKey key_of(const BodyPool *pool, const Body *body) {
  size_t bytes = pool->sample->words * sizeof(Word);
  return (CoverKey){body->cover, (uint32_t)bytes, (uint32_t)hash_bytes(body->cover, bytes)};
}

/* PRUNE_DOMINANCE, for two bodies that cover the same. A strict search pools only rules that the
 * bias allows, so even there one may replace another. */
static bool replaces(const BodyPool *pool, const Body *a, const Body *b) {
  if (pool->of_rules)
    return a->traits.size + pool->ties <= b->traits.size &&
           a->traits.recursive_rules <= b->traits.recursive_rules;
  if (pool->strict || (pool->ties && a->traits.size == b->traits.size))
    return parts_same(pool->sample, a, b);
  return traits_can_replace(a->traits, b->traits);
}

static bool is_wanted(const BodyPool *pool, const Body *first, const Body *body) {
  for (const Body *other = first; other; other = other->same_cover)
    if (!other->retired && replaces(pool, other, body))
      return false;
  return true;
}

static Body *first_with_cover(const BodyPool *pool, CoverKey key) {
  khint_t slot = kh_get(by_cover, pool->by_cover, key);
  return slot == kh_end(pool->by_cover) ? NULL : kh_value(pool->by_cover, slot);
}

bool body_pool_wants(const BodyPool *pool, const Body *body) {
  bool wanted = is_wanted(pool, first_with_cover(pool, key_of(pool, body)), body);
  return !pruned_if(pool->sample->run, PRUNE_DOMINANCE, !wanted);
}

static Body *store(BodyPool *pool, const Body *body, bool in_any_case) {
  CoverKey key = key_of(pool, body);
  Body *first = first_with_cover(pool, key);
  bool wanted = is_wanted(pool, first, body);
  if (!wanted && !in_any_case)
    return NULL;
  Body *copy = body_copy(pool->sample, &pool->arena, body, first ? first->cover : NULL);
  if (!wanted)
    return copy;
  for (Body *other = first, *next; other; other = next) {
    next = other->same_cover;
    other->retired |= replaces(pool, copy, other);
    if (!other->retired) {
      other->same_cover = copy->same_cover;
      copy->same_cover = other;
    }
  }
  key.cover = copy->cover;
  khint_t slot = kh_put(by_cover, pool->by_cover, key, &(int){0});
  kh_value(pool->by_cover, slot) = copy;
  VEC_PUSH(pool->bodies, copy);
  return copy;
}

Body *body_pool_add(BodyPool *pool, const Body *body) { return store(pool, body, false); }
Body *body_pool_keep(BodyPool *pool, const Body *body) { return store(pool, body, true); }
