/* What an ancestor knows of its moves holds for every copy of its body within a descendant's.
 *
 * An ancestor has dropped a move, or taken it in an earlier branch, only if no wanted rule that is
 * still to come contains its body and that literal, under any names. Of the paths to the renamings
 * of one rule, the first in the order of branches passes every such test, so none is lost. */
#include "search/flat/pricer.h"

enum { OUTSIDE = UINT8_MAX };

static size_t literal_slot(const BodyNode *node, const Literal *literal) {
  uint64_t words[2];
  memcpy(words, literal, sizeof words);
  return hash_step(hash_step(0, words[0]), words[1]) >> 32 & node->lookup_mask;
}

void node_index_moves(Pricer *pricer, BodyNode *node) {
  size_t slots = BIT(WORD_BITS - __builtin_clzll(2 * node->move_count));
  node->lookup_mask = (uint32_t)slots - 1;
  node->lookup = memset(arena_allocate(pricer->turn->arena, slots, sizeof *node->lookup), 0,
                        slots * sizeof *node->lookup);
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
    uint8_t original = *arg < FRESH ? copy->originals[*arg] : OUTSIDE, slot = 0;
    while (original == OUTSIDE && slot < count && outside[slot] != *arg)
      slot++;
    if (original == OUTSIDE && slot == count)
      outside[count++] = *arg;
    *arg = original == OUTSIDE ? FRESH + slot : original;
  }
  literal_respell(space, &literal);
  const BodyNode *node = copy->ancestor;
  for (size_t slot = literal_slot(node, &literal); node->lookup[slot];
       slot = (slot + 1) & node->lookup_mask)
    if (literal_equal(&node->moves[node->lookup[slot] - 1].literal, &literal))
      return node->lookup[slot] > copy->first_open ? &node->moves[node->lookup[slot] - 1] : NULL;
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
  const Rule *rule;
  const BodyNode *path[MAX_BODY + 1];
  uint8_t images[MAX_VARS];
  BodyCopy copy;
} CopySearch;

/* Maps the variables of one literal to another's, and returns false if they clash. */
static bool map_literal(CopySearch *search, const Literal *from, const Literal *to,
                        VarSet *mapped) {
  Literal renamed = *from;
  for (size_t i = 0; i < from->arity; i++) {
    size_t variable = from->args[i], image = to->args[i];
    if (search->images[variable] == OUTSIDE && search->copy.originals[image] == OUTSIDE) {
      search->images[variable] = (uint8_t)image;
      search->copy.originals[image] = (uint8_t)variable;
      *mapped |= 1U << variable;
    }
    renamed.args[i] = search->images[variable];
  }
  return literal_equal(&renamed, to);
}

/* Returns false if the body has a literal that is closed to this copy. */
static bool note_copy(CopySearch *search, size_t length, Word image) {
  Pricer *pricer = search->pricer;
  BodyCopy *copy = &search->copy;
  copy->ancestor = search->path[length];
  copy->first_open = search->path[length + 1]->first_open;
  EACH_BIT (i, low_bits(search->rule->length) & ~image)
    if (!original_move(pricer->space, copy, search->rule->body[i]))
      return false;
  if (pricer->copy_count < COUNT_OF(pricer->copies))
    pricer->copies[pricer->copy_count++] = *copy;
  return true;
}

/* The first `length` literals lie on those in `image`. The parent has seen the copies of its
 * ancestors that leave out the last literal. */
static bool extend_copy(CopySearch *search, size_t length, Word image, bool moved) {
  const Rule *rule = search->rule;
  size_t last = rule->length - 1U;
  if (moved && (image >> last || length == last) && !note_copy(search, length, image))
    return false;
  bool open = true;
  EACH_BIT (i, length < last ? low_bits(rule->length) & ~image : 0) {
    if (!open || rule->body[i].predicate != rule->body[length].predicate)
      continue;
    VarSet mapped = 0;
    if (map_literal(search, &rule->body[length], &rule->body[i], &mapped))
      open = extend_copy(search, length + 1, image | BIT(i), moved || i != length);
    EACH_BIT (variable, mapped) {
      search->copy.originals[search->images[variable]] = OUTSIDE;
      search->images[variable] = OUTSIDE;
    }
  }
  return open;
}

bool find_copies(Pricer *pricer, const BodyNode *node) {
  pricer->copy_count = 0;
  if (!pruning_on(pricer->run, PRUNE_RENAMING))
    return true;
  CopySearch search;
  search.pricer = pricer;
  search.rule = &node->draft.rule;
  for (const BodyNode *step = node; step; step = step->parent)
    search.path[step->draft.rule.length] = step;
  memset(search.images, OUTSIDE, sizeof search.images);
  for (uint8_t variable = 0; variable < search.rule->head.arity; variable++)
    search.images[variable] = variable;
  memcpy(search.copy.originals, search.images, sizeof search.images);
  return extend_copy(&search, 0, 0, false);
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
