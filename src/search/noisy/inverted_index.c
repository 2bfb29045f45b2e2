#include "search/noisy/inverted_index.h"

#include "base/hash.h"

typedef struct {
  uint64_t values;
  uint32_t entry;
} Posting;
typedef VEC(Posting) Postings;

#define hash_values(values) ((khint_t)(hash_step(0, values) >> 32))
KHASH_INIT(lists, uint64_t, uint32_t, 1, hash_values, kh_int64_hash_equal)

struct InvertedIndex {
  Numbers first_entry; /* by predicate */
  size_t size;
  /* Where each list starts in `entries`. */
  Numbers singles; /* by term */
  khash_t(lists) * pairs;
  uint32_t *entries;
};

/* Numbers the pairs of positions with first <= second. */
static uint32_t pair_number(size_t first, size_t second) {
  return (uint32_t)(second * (second + 1) / 2 + first);
}

static uint64_t pack_values(Term first, Term second) { return (uint64_t)second << 32 | first; }

static void list_postings(Postings *postings, const FactTable *facts, uint32_t first_entry) {
  for (size_t second = 0; second < facts->arity; second++)
    for (size_t first = 0; first <= second; first++)
      for (size_t i = 0; i < facts->count; i++) {
        const Term *row = fact_table_row(facts, i);
        VEC_PUSH(*postings,
                 (Posting){pack_values(row[first], first < second ? row[second] : NO_TERM),
                           first_entry + pair_number(first, second)});
      }
}

/* Where the list for these values starts, which is 0 when it is new. */
static uint32_t *start_of(InvertedIndex *inverted, uint64_t values) {
  if (values >> 32 == NO_TERM) {
    while (inverted->singles.count <= values)
      VEC_PUSH(inverted->singles, 0);
    return &inverted->singles.items[values];
  }
  int unseen;
  khint_t slot = kh_put(lists, inverted->pairs, values, &unseen);
  if (unseen)
    kh_value(inverted->pairs, slot) = 0;
  return &kh_value(inverted->pairs, slot);
}

/* Turns the length of a list into the place of its end. */
static void give_room(uint32_t *entries, uint32_t *start, uint32_t *end) {
  if (*start)
    entries[ *start = *end += *start + 1] = NO_ENTRY;
}

/* Counts each list, gives it room, and fills it from the back. One entry's postings are adjacent,
 * so a repeat is the last one written. Place 0 is the empty list. */
static void group_postings(InvertedIndex *inverted, const Postings *postings) {
  khash_t(lists) *pairs = inverted->pairs = kh_init(lists);
  size_t lists = 0;
  VEC_EACH (posting, *postings)
    lists += !(*start_of(inverted, posting->values))++;
  uint32_t *entries = inverted->entries = NEW(uint32_t, postings->count + lists + 1), end = 0;
  entries[end] = NO_ENTRY;
  VEC_EACH (start, inverted->singles)
    give_room(entries, start, &end);
  for (khint_t slot = 0; slot < kh_end(pairs); slot++)
    if (kh_exist(pairs, slot))
      give_room(entries, &kh_value(pairs, slot), &end);
  VEC_EACH (posting, *postings) {
    uint32_t *start = start_of(inverted, posting->values);
    if (entries[*start] != posting->entry)
      entries[--*start] = posting->entry;
  }
}

InvertedIndex *inverted_index_new(const Space *space) {
  InvertedIndex *inverted = NEW(InvertedIndex, 1);
  Postings postings = {0};
  size_t most = (size_t)space->task->run->tuning.most_postings;
  for (size_t id = 0; id < space->roles.count; id++) {
    const FactTable *facts = space->database->predicates.items[id]->signature.facts;
    size_t entries = facts && space->roles.items[id].in_body ? pair_number(0, facts->arity) : 0;
    bool listed = entries && postings.count + entries * facts->count <= most;
    VEC_PUSH(inverted->first_entry, listed ? (uint32_t)inverted->size : NO_ENTRY);
    if (listed) {
      list_postings(&postings, facts, (uint32_t)inverted->size);
      inverted->size += entries;
    }
  }
  group_postings(inverted, &postings);
  VEC_FREE(postings);
  return inverted;
}

void inverted_index_free(InvertedIndex *inverted) {
  kh_destroy(lists, inverted->pairs);
  VEC_FREE(inverted->singles);
  VEC_FREE(inverted->first_entry);
  free(inverted->entries);
  free(inverted);
}

size_t inverted_index_size(const InvertedIndex *inverted) { return inverted->size; }

uint32_t inverted_index_entry(const InvertedIndex *inverted, size_t predicate, size_t first,
                              size_t second) {
  uint32_t first_entry = inverted->first_entry.items[predicate];
  return first_entry == NO_ENTRY ? NO_ENTRY : first_entry + pair_number(first, second);
}

const uint32_t *inverted_index_find(const InvertedIndex *inverted, Term first, Term second) {
  const Numbers *singles = &inverted->singles;
  if (second == NO_TERM)
    return inverted->entries + (first < singles->count ? singles->items[first] : 0);
  khint_t slot = kh_get(lists, inverted->pairs, pack_values(first, second));
  return inverted->entries +
         (slot == kh_end(inverted->pairs) ? 0 : kh_value(inverted->pairs, slot));
}
