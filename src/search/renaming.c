#include "search/renaming.h"

#include "base/hash.h"
#include "logic/matching.h"

static size_t literal_slot(const MoveIndex *index, const Literal *literal) {
  uint64_t words[2];
  memcpy(words, literal, sizeof words);
  return hash_step(hash_step(0, words[0]), words[1]) >> 32 & index->mask;
}

void move_index_fill(MoveIndex *index, Arena *arena, const Move *moves, size_t count) {
  index->moves = moves;
  size_t slots = BIT(WORD_BITS - __builtin_clzll(2 * count));
  index->mask = (uint32_t)slots - 1;
  index->slots = arena_zeroed(arena, slots, sizeof *index->slots);
  for (uint32_t i = 0; i < count; i++) {
    size_t slot = literal_slot(index, &index->moves[i].literal);
    while (index->slots[slot])
      slot = (slot + 1) & index->mask;
    index->slots[slot] = i + 1;
  }
}

static const Move *find_original(const Space *space, const BodyCopy *copy, Literal literal) {
  uint8_t outside[MAX_ARITY], count = 0;
  for (uint8_t *arg = literal.args; arg < literal.args + literal.arity; arg++) {
    uint8_t original = *arg < FRESH ? copy->originals[*arg] : UNMAPPED, slot = 0;
    while (original == UNMAPPED && slot < count && outside[slot] != *arg)
      slot++;
    if (original == UNMAPPED && slot == count)
      outside[count++] = *arg;
    *arg = original == UNMAPPED ? FRESH + slot : original;
  }
  literal_respell(space, &literal);
  const MoveIndex *index = copy->ancestor;
  for (size_t slot = literal_slot(index, &literal); index->slots[slot];
       slot = (slot + 1) & index->mask)
    if (literal_equal(&index->moves[index->slots[slot] - 1].literal, &literal))
      return index->slots[slot] > copy->first_allowed ? &index->moves[index->slots[slot] - 1]
                                                      : NULL;
  return NULL;
}

/* A symmetric literal is a move in one direction only. */
const Move *original_move(const Space *space, const BodyCopy *copy, Literal literal) {
  const Move *move = find_original(space, copy, literal);
  if (move || !space->roles.items[literal.predicate].pruning.symmetric)
    return move;
  uint8_t first = literal.args[0];
  literal.args[0] = literal.args[1];
  literal.args[1] = first;
  return find_original(space, copy, literal);
}

typedef struct {
  const Space *space;
  BodyCopies *copies;
  Word exempt;
  const MoveIndex *path[MAX_BODY + 1];
} CopySearch;

/* Stops if the body has a literal that is closed to a copy. The parent has seen the copies of its
 * ancestors that leave out the last literal. */
static MatchAdvice note_copy(Embedding *embedding, size_t length, Word image) {
  const CopySearch *search = embedding->data;
  const Rule *rule = embedding->into;
  bool moved = false;
  for (size_t i = 0; (image >> embedding->count || length == embedding->count) && i < length; i++)
    moved |= embedding->places[i] != i;
  if (!moved)
    return MATCH_CONTINUE;
  BodyCopies *copies = search->copies;
  BodyCopy copy = {search->path[length], .first_allowed = search->path[length + 1]->first_allowed};
  memcpy(copy.originals, embedding->originals, sizeof copy.originals);
  EACH_BIT (i, low_bits(rule->length) & ~image & ~search->exempt)
    if (!original_move(search->space, &copy, rule->body[i]))
      return MATCH_STOP;
  if (copies->count < COUNT_OF(copies->items))
    copies->items[copies->count++] = copy;
  return MATCH_CONTINUE;
}

bool find_copies(const Space *space, const Rule *rule, const MoveIndex *node, Word exempt,
                 BodyCopies *copies) {
  copies->count = 0;
  if (!pruning_on(space->task->run, PRUNE_RENAMING))
    return true;
  CopySearch search;
  search.space = space;
  search.copies = copies;
  search.exempt = exempt;
  for (size_t length = rule->length; node; node = node->parent)
    search.path[length--] = node;
  Embedding embedding = {rule->body, rule->length - 1U, rule, .visit = note_copy, .data = &search};
  embedding_reset(&embedding, rule->head.arity);
  return !embedding_search(&embedding);
}
