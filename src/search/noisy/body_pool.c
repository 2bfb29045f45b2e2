#include "search/noisy/body_pool.h"

#include "base/hash.h"

typedef struct {
  const Word *cover;
  uint32_t bytes, hash;
} Label;

#define hash_label(label) ((label).hash)
#define same_label(a, b) ((a).hash == (b).hash && !memcmp((a).cover, (b).cover, (a).bytes))
KHASH_INIT(shelves, Label, Body *, 1, hash_label, same_label)

Stock stock_new(const Sample *sample, const Quest *quest, bool of_rules) {
  return (Stock){sample, of_rules, quest->ties, quest->strict, .shelves = kh_init(shelves)};
}

void stock_free(Stock *stock) {
  kh_destroy(shelves, stock->shelves);
  VEC_FREE(stock->bodies);
  arena_free(&stock->arena);
  stock->shelves = NULL;
}

void finds_free(Finds *finds) {
  VEC_FREE(finds->bodies);
  arena_free(&finds->arena);
}

static Label label_of(const Stock *stock, const Body *body) {
  size_t bytes = stock->sample->words * sizeof(Word);
  return (Label){body->cover, (uint32_t)bytes, (uint32_t)hash_bytes(body->cover, bytes)};
}

/* Both cover the same. The rules of a strict search have been checked, so they may be compared. */
static bool replaces(const Stock *stock, const Body *a, const Body *b) {
  if (stock->of_rules)
    return a->traits.size + stock->ties <= b->traits.size;
  if (stock->strict || (stock->ties && a->traits.size == b->traits.size))
    return body_same(stock->sample, a, b);
  return traits_can_replace(a->traits, b->traits);
}

static bool shelf_wants(const Stock *stock, const Body *shelf, const Body *body) {
  for (const Body *rival = shelf; rival; rival = rival->rival)
    if (!rival->retired && replaces(stock, rival, body))
      return false;
  return true;
}

static Body *find_shelf(const Stock *stock, Label label) {
  khint_t slot = kh_get(shelves, stock->shelves, label);
  return slot == kh_end(stock->shelves) ? NULL : kh_value(stock->shelves, slot);
}

bool stock_wants(const Stock *stock, const Body *body) {
  return shelf_wants(stock, find_shelf(stock, label_of(stock, body)), body);
}

static Body *store(Stock *stock, const Body *body, bool in_any_case) {
  Label label = label_of(stock, body);
  Body *shelf = find_shelf(stock, label);
  bool wanted = shelf_wants(stock, shelf, body);
  if (!wanted && !in_any_case)
    return NULL;
  Body *copy = body_copy(stock->sample, &stock->arena, body, shelf ? shelf->cover : NULL);
  if (!wanted)
    return copy;
  for (Body *rival = shelf, *next; rival; rival = next) {
    next = rival->rival;
    rival->retired |= replaces(stock, copy, rival);
    if (!rival->retired)
      rival->rival = copy->rival, copy->rival = rival;
  }
  label.cover = copy->cover;
  khint_t slot = kh_put(shelves, stock->shelves, label, &(int){0});
  kh_value(stock->shelves, slot) = copy;
  VEC_PUSH(stock->bodies, copy);
  return copy;
}

Body *stock_add(Stock *stock, const Body *body) { return store(stock, body, false); }
Body *stock_keep(Stock *stock, const Body *body) { return store(stock, body, true); }

void stock_take(Stock *stock, Finds *finds) {
  VEC_EACH (body, finds->bodies)
    stock_add(stock, *body);
  finds->bodies.count = 0;
  arena_clear(&finds->arena);
}
