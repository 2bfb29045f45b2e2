#include "search/noisy/catalogue.h"

#include "base/hash.h"

/* Predicates that would take it past this many mentions are left out. */
enum { MOST_MENTIONS = 4000000 };

typedef struct {
  uint64_t values;
  uint32_t entry;
} Mention;
typedef VEC(Mention) Mentions;

#define hash_values(values) ((khint_t)(hash_step(0, values) >> 32))
KHASH_INIT(lists, uint64_t, uint32_t, 1, hash_values, kh_int64_hash_equal)

struct Catalogue {
  Numbers first_entry; /* by predicate */
  size_t size;
  khash_t(lists) * lists; /* where each starts in `entries` */
  uint32_t *entries;
};

/* Numbers the pairs of positions with first <= second. */
static uint32_t pair_number(size_t first, size_t second) {
  return (uint32_t)(second * (second + 1) / 2 + first);
}

static uint64_t pack_values(Term first, Term second) { return (uint64_t)second << 32 | first; }

static void list_mentions(Mentions *mentions, const FactTable *facts, uint32_t first_entry) {
  for (size_t second = 0; second < facts->arity; second++)
    for (size_t first = 0; first <= second; first++)
      for (size_t i = 0; i < facts->count; i++) {
        const Term *row = fact_table_row(facts, i);
        VEC_PUSH(*mentions,
                 (Mention){pack_values(row[first], first < second ? row[second] : NO_TERM),
                           first_entry + pair_number(first, second)});
      }
}

/* Counts each list, gives it room, and fills it from the back. One entry's mentions are adjacent,
 * so a repeat is the last one written. Place 0 is the empty list. */
static void group_mentions(Catalogue *catalogue, const Mentions *mentions) {
  khash_t(lists) *lists = catalogue->lists = kh_init(lists);
  VEC_EACH (mention, *mentions) {
    int unseen;
    khint_t slot = kh_put(lists, lists, mention->values, &unseen);
    kh_value(lists, slot) = unseen ? 1 : kh_value(lists, slot) + 1;
  }
  uint32_t *entries = catalogue->entries = NEW(uint32_t, mentions->count + kh_size(lists) + 1);
  uint32_t end = 0;
  entries[end] = NO_ENTRY;
  for (khint_t slot = 0; slot < kh_end(lists); slot++)
    if (kh_exist(lists, slot))
      entries[kh_value(lists, slot) = end += kh_value(lists, slot) + 1] = NO_ENTRY;
  VEC_EACH (mention, *mentions) {
    uint32_t *start = &kh_value(lists, kh_get(lists, lists, mention->values));
    if (entries[*start] != mention->entry)
      entries[--*start] = mention->entry;
  }
}

Catalogue *catalogue_new(const Space *space) {
  Catalogue *catalogue = NEW(Catalogue, 1);
  Mentions mentions = {0};
  for (size_t id = 0; id < space->roles.count; id++) {
    const FactTable *facts = space->database->predicates.items[id]->signature.facts;
    size_t entries = facts && space->roles.items[id].in_body ? pair_number(0, facts->arity) : 0;
    bool listed = entries && mentions.count + entries * facts->count <= MOST_MENTIONS;
    VEC_PUSH(catalogue->first_entry, listed ? (uint32_t)catalogue->size : NO_ENTRY);
    if (listed) {
      list_mentions(&mentions, facts, (uint32_t)catalogue->size);
      catalogue->size += entries;
    }
  }
  group_mentions(catalogue, &mentions);
  VEC_FREE(mentions);
  return catalogue;
}

void catalogue_free(Catalogue *catalogue) {
  kh_destroy(lists, catalogue->lists);
  VEC_FREE(catalogue->first_entry);
  free(catalogue->entries);
  free(catalogue);
}

size_t catalogue_size(const Catalogue *catalogue) { return catalogue->size; }

uint32_t catalogue_entry(const Catalogue *catalogue, size_t predicate, size_t first,
                         size_t second) {
  uint32_t first_entry = catalogue->first_entry.items[predicate];
  return first_entry == NO_ENTRY ? NO_ENTRY : first_entry + pair_number(first, second);
}

const uint32_t *catalogue_find(const Catalogue *catalogue, Term first, Term second) {
  khint_t slot = kh_get(lists, catalogue->lists, pack_values(first, second));
  return catalogue->entries +
         (slot == kh_end(catalogue->lists) ? 0 : kh_value(catalogue->lists, slot));
}
