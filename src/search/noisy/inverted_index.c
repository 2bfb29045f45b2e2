#include "search/noisy/inverted_index.h"

#define hash_pair(pair) ((khint_t)(hash_step(0, pair) >> 32))
KHASH_INIT(pair_lists, uint64_t, uint32_t, 1, hash_pair, kh_int64_hash_equal)

static uint64_t pack_pair(Term first, Term second) { return (uint64_t)second << 32 | first; }

/* Entries come in rising order, so a list grows only at its front. */
static void post(InvertedIndex *inverted, uint32_t *list, size_t entry) {
  uint32_t word = (uint32_t)(entry / WORD_BITS);
  if (!*list || inverted->postings.items[*list].word != word) {
    VEC_PUSH(inverted->postings, (Posting){0, word, *list});
    *list = (uint32_t)inverted->postings.count - 1;
  }
  inverted->postings.items[*list].entries |= BIT(entry % WORD_BITS);
}

static void post_column(InvertedIndex *inverted, const FactTable *facts, size_t column) {
  for (size_t i = 0; i < facts->count; i++) {
    Term value = fact_table_row(facts, i)[column];
    while (inverted->values.count <= value)
      VEC_PUSH(inverted->values, (ValuePostings){0});
    post(inverted, &inverted->values.items[value].alone, inverted->singles);
  }
  inverted->singles++;
}

static void post_columns(InvertedIndex *inverted, const FactTable *facts, size_t first,
                         size_t second) {
  for (size_t i = 0; i < facts->count; i++) {
    const Term *row = fact_table_row(facts, i);
    int unseen;
    khint_t slot =
        kh_put(pair_lists, inverted->pair_lists, pack_pair(row[first], row[second]), &unseen);
    uint32_t *list = &kh_value(inverted->pair_lists, slot);
    *list = unseen ? 0 : *list;
    post(inverted, list, inverted->pairs);
    inverted->values.items[row[first]].after |= value_bit(row[second]);
    inverted->values.items[row[second]].before |= value_bit(row[first]);
  }
  inverted->pairs++;
}

InvertedIndex *inverted_index_new(const Space *space) {
  InvertedIndex *inverted = NEW(InvertedIndex, 1);
  inverted->pair_lists = kh_init(pair_lists);
  VEC_PUSH(inverted->postings, (Posting){0});
  size_t room = (size_t)space->task->run->tuning.most_postings;
  for (size_t id = 0; id < space->roles.count; id++) {
    const FactTable *facts = space->database->predicates.items[id]->signature.facts;
    size_t arity = facts && space->roles.items[id].in_body ? facts->arity : 0;
    size_t postings = arity ? arity * (arity + 1) / 2 * facts->count : 0;
    bool indexed = arity && postings <= room;
    VEC_PUSH(inverted->first_entries,
             (FirstEntries){(uint32_t)inverted->singles, (uint32_t)inverted->pairs, indexed});
    room -= indexed ? postings : 0;
    for (size_t second = 0; indexed && second < arity; second++) {
      post_column(inverted, facts, second);
      for (size_t first = 0; first < second; first++)
        post_columns(inverted, facts, first, second);
    }
  }
  return inverted;
}

void inverted_index_free(InvertedIndex *inverted) {
  kh_destroy(pair_lists, inverted->pair_lists);
  VEC_FREE(inverted->first_entries);
  VEC_FREE(inverted->postings);
  VEC_FREE(inverted->values);
  free(inverted);
}

uint32_t inverted_index_search(const InvertedIndex *inverted, Term first, Term second) {
  khint_t slot = kh_get(pair_lists, inverted->pair_lists, pack_pair(first, second));
  return slot == kh_end(inverted->pair_lists) ? 0 : kh_value(inverted->pair_lists, slot);
}
