/* What an ancestor knows of its moves holds for every copy of its body within a descendant's.
 *
 * An ancestor has dropped a move, or taken it in an earlier branch, only if no wanted rule that is
 * still to come contains its body and that literal, under any names. Of the paths to the renamings
 * of one rule, the first in the order of branches passes every such test, so none is lost. */
#include "logic/matching.h"
#include "search/flat/pricer.h"

static size_t literal_slot(const BodyNode *node, const Literal *literal) {
  uint64_t words[2];
  memcpy(words, literal, sizeof words);
  return hash_step(hash_step(0, words[0]), words[1]) >> 32 & node->lookup_mask;
}

void node_index_moves(Pricer *pricer, BodyNode *node) {
  size_t slots = BIT(WORD_BITS - __builtin_clzll(2 * node->move_count));
  node->lookup_mask = (uint32_t)slots - 1;
  node->lookup = arena_zeroed(pricer->turn->arena, slots, sizeof *node->lookup);
  for (uint32_t i = 0; i < node->move_count; i++) {
    size_t slot = literal_slot(node, &node->moves[i].literal);
    while (node->lookup[slot])
      slot = (slot + 1) & node->lookup_mask;
    node->lookup[slot] = i + 1;
  }
}

/* The ancestor's move for a literal of the descendant, if that is still open to the path. */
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
  const BodyNode *node = copy->ancestor;
  for (size_t slot = literal_slot(node, &literal); node->lookup[slot];
       slot = (slot + 1) & node->lookup_mask)
    if (literal_equal(&node->moves[node->lookup[slot] - 1].literal, &literal))
      return node->lookup[slot] > copy->first_allowed ? &node->moves[node->lookup[slot] - 1] : NULL;
  return NULL;
}

/* A symmetric literal is a move in one direction only. */
static const Move *original_move(const Space *space, const BodyCopy *copy, Literal literal) {
  const Move *move = find_original(space, copy, literal);
  if (move || !space->roles.items[literal.predicate].pruning.symmetric)
    return move;
  uint8_t first = literal.args[0];
  literal.args[0] = literal.args[1];
  literal.args[1] = first;
  return find_original(space, copy, literal);
}

typedef struct {
  Pricer *pricer;
  const BodyNode *path[MAX_BODY + 1];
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
  Pricer *pricer = search->pricer;
  BodyCopy copy = {search->path[length], .first_allowed = search->path[length + 1]->first_allowed};
  memcpy(copy.originals, embedding->originals, sizeof copy.originals);
  EACH_BIT (i, low_bits(rule->length) & ~image)
    if (!original_move(pricer->space, &copy, rule->body[i]))
      return MATCH_STOP;
  if (pricer->copy_count < COUNT_OF(pricer->copies))
    pricer->copies[pricer->copy_count++] = copy;
  return MATCH_CONTINUE;
}

bool find_copies(Pricer *pricer, const BodyNode *node) {
  pricer->copy_count = 0;
  if (!pruning_on(pricer->run, PRUNE_RENAMING))
    return true;
  CopySearch search;
  search.pricer = pricer;
  for (const BodyNode *step = node; step; step = step->parent)
    search.path[step->draft.rule.length] = step;
  const Rule *rule = &node->draft.rule;
  Embedding embedding = {rule->body, rule->length - 1U, rule, .visit = note_copy, .data = &search};
  embedding_reset(&embedding, rule->head.arity);
  return !embedding_search(&embedding);
}

static bool survives_copies(Pricer *pricer, Move *move, unsigned length) {
  Word cover = move->cover;
  for (size_t i = 0; i < pricer->copy_count; i++) {
    const Move *original = original_move(pricer->space, &pricer->copies[i], move->literal);
    if (!original)
      return false;
    move->cover &= original->cover;
  }
  return move->cover == cover || pass_wants(pricer, move->cover, length);
}

void apply_copies(Pricer *pricer, const BodyNode *node) {
  if (!pricer->copy_count)
    return;
  size_t kept = 0;
  VEC_EACH (move, pricer->moves)
    if (survives_copies(pricer, move, node->draft.rule.length + 1U))
      pricer->moves.items[kept++] = *move;
  count_pruned(pricer->run, PRUNE_RENAMING, pricer->moves.count - kept);
  pricer->moves.count = kept;
}
