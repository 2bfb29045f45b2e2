#include "search/noisy/inverted_index.h"

enum { PAIRS_PER_FILTER_WORD = 4 };

/* What a list becomes with one more entry. It is stale unless that is the entry being posted. */
typedef struct {
  uint32_t list, column;
} Successor;

typedef struct {
  InvertedIndex *inverted;
  VEC(Successor) successors; /* by list */
  uint32_t column;           /* counts the entries of both kinds, from 1 */
} IndexBuilder;

/* Entries come in rising order, so a list changes only at its front. */
static void post(IndexBuilder *builder, uint32_t *list, size_t entry) {
  InvertedIndex *inverted = builder->inverted;
  if (builder->successors.items[*list].column != builder->column) {
    Posting old = inverted->postings.items[*list];
    Posting front = {BIT(entry % WORD_BITS), (uint32_t)(entry / WORD_BITS), *list};
    if (old.word == front.word)
      front = (Posting){old.entries | front.entries, old.word, old.next};
    Successor successor = {(uint32_t)inverted->postings.count, builder->column};
    VEC_PUSH(inverted->postings, front);
    VEC_PUSH(builder->successors, successor);
    builder->successors.items[*list] = successor;
  }
  *list = builder->successors.items[*list].list;
}

static void post_column(IndexBuilder *builder, const FactTable *facts, size_t column) {
  InvertedIndex *inverted = builder->inverted;
  builder->column++;
  for (size_t i = 0; i < facts->count; i++) {
    Term value = fact_table_row(facts, i)[column];
    while (inverted->values.count <= value)
      VEC_PUSH(inverted->values, 0);
    post(builder, &inverted->values.items[value], inverted->singles);
  }
  inverted->singles++;
}

static void post_columns(IndexBuilder *builder, const FactTable *facts, size_t first,
                         size_t second) {
  InvertedIndex *inverted = builder->inverted;
  builder->column++;
  for (size_t i = 0; i < facts->count; i++) {
    const Term *row = fact_table_row(facts, i);
    PairSlot *slot = pair_slot(inverted, row[first], row[second]);
    *slot = (PairSlot){row[first], row[second], slot->list};
    post(builder, &slot->list, inverted->pairs);
    uint64_t hash = pair_hash(row[first], row[second]);
    inverted->filter[hash_place(hash, inverted->filter_words)] |= filter_bits(hash);
  }
  inverted->pairs++;
}

/* Returns the most pairs of values that the chosen predicates can have. */
static size_t choose_predicates(InvertedIndex *inverted, const Space *space) {
  size_t room = (size_t)space->task->run->tuning.most_postings, pairs = 0;
  for (size_t id = 0; id < space->roles.count; id++) {
    const FactTable *facts = space->database->predicates.items[id]->signature.facts;
    size_t arity = facts && space->roles.items[id].in_body ? facts->arity : 0;
    size_t postings = arity ? arity * (arity + 1) / 2 * facts->count : 0;
    bool indexed = arity && postings <= room;
    VEC_PUSH(inverted->first_entries, (FirstEntries){.indexed = indexed});
    room -= indexed ? postings : 0;
    pairs += indexed ? postings - arity * facts->count : 0;
  }
  return pairs;
}

InvertedIndex *inverted_index_new(const Space *space) {
  InvertedIndex *inverted = NEW(InvertedIndex, 1);
  size_t pairs = choose_predicates(inverted, space);
  inverted->slot_count = 2 * pairs + 1;
  inverted->slots = NEW(PairSlot, inverted->slot_count);
  inverted->filter_words = pairs / PAIRS_PER_FILTER_WORD + 1;
  inverted->filter = NEW(Word, inverted->filter_words);
  IndexBuilder builder = {.inverted = inverted};
  VEC_PUSH(inverted->postings, (Posting){0});
  VEC_PUSH(builder.successors, (Successor){0});
  for (size_t id = 0; id < space->roles.count; id++) {
    const FactTable *facts = space->database->predicates.items[id]->signature.facts;
    FirstEntries *start = &inverted->first_entries.items[id];
    *start = (FirstEntries){(uint32_t)inverted->singles, (uint32_t)inverted->pairs, start->indexed};
    for (size_t second = 0; start->indexed && second < facts->arity; second++) {
      post_column(&builder, facts, second);
      for (size_t first = 0; first < second; first++)
        post_columns(&builder, facts, first, second);
    }
  }
  VEC_FREE(builder.successors);
  return inverted;
}

void inverted_index_free(InvertedIndex *inverted) {
  VEC_FREE(inverted->first_entries);
  VEC_FREE(inverted->postings);
  VEC_FREE(inverted->values);
  free(inverted->slots);
  free(inverted->filter);
  free(inverted);
}
