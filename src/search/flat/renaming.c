/* What an ancestor knows of its moves holds for every copy of its body within a descendant's.
 *
 * An ancestor has dropped a move, or taken it in an earlier branch, only if no wanted rule that is
 * still to come contains its body and that literal, under any names. Of the paths to the renamings
 * of one rule, the first in the order of branches passes every such test, so none is lost. */
#include "search/flat/explorer.h"

enum { OUTSIDE = UINT8_MAX };

static size_t literal_slot(const Node *node, const Literal *literal) {
  uint64_t words[2];
  memcpy(words, literal, sizeof words);
  return hash_step(hash_step(0, words[0]), words[1]) >> 32 & node->lookup_mask;
}

void node_index_moves(Explorer *explorer, Node *node) {
  size_t slots = BIT(WORD_BITS - __builtin_clzll(2 * node->move_count));
  node->lookup_mask = (uint32_t)slots - 1;
  node->lookup = memset(arena_allocate(explorer->turn->arena, slots, sizeof *node->lookup), 0,
                        slots * sizeof *node->lookup);
  for (uint32_t i = 0; i < node->move_count; i++) {
    size_t slot = literal_slot(node, &node->moves[i].literal);
    while (node->lookup[slot])
      slot = (slot + 1) & node->lookup_mask;
    node->lookup[slot] = i + 1;
  }
}

/* The ancestor's move for a literal of the descendant, if that is still open to the path. */
static const Move *find_original(const Space *space, const Copy *copy, Literal literal) {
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
  const Node *node = copy->ancestor;
  for (size_t slot = literal_slot(node, &literal); node->lookup[slot];
       slot = (slot + 1) & node->lookup_mask)
    if (literal_equal(&node->moves[node->lookup[slot] - 1].literal, &literal))
      return node->lookup[slot] > copy->first_open ? &node->moves[node->lookup[slot] - 1] : NULL;
  return NULL;
}

/* A symmetric literal is a move in one direction only. */
static const Move *original_move(const Space *space, const Copy *copy, Literal literal) {
  const Move *move = find_original(space, copy, literal);
  if (move || !space->roles.items[literal.predicate].pruning.symmetric)
    return move;
  uint8_t first = literal.args[0];
  literal.args[0] = literal.args[1];
  literal.args[1] = first;
  return find_original(space, copy, literal);
}

typedef struct {
  Explorer *explorer;
  const Rule *rule;
  const Node *path[MAX_BODY + 1];
  uint8_t images[MAX_VARS];
  Copy copy;
} Matching;

/* Maps the variables of one literal to another's, and returns false if they clash. */
static bool map_literal(Matching *matching, const Literal *from, const Literal *to,
                        VarSet *mapped) {
  Literal renamed = *from;
  for (size_t i = 0; i < from->arity; i++) {
    size_t variable = from->args[i], image = to->args[i];
    if (matching->images[variable] == OUTSIDE && matching->copy.originals[image] == OUTSIDE) {
      matching->images[variable] = (uint8_t)image;
      matching->copy.originals[image] = (uint8_t)variable;
      *mapped |= 1U << variable;
    }
    renamed.args[i] = matching->images[variable];
  }
  return literal_equal(&renamed, to);
}

/* Returns false if the body has a literal that is closed to this copy. */
static bool note_copy(Matching *matching, size_t length, Word image) {
  Explorer *explorer = matching->explorer;
  Copy *copy = &matching->copy;
  copy->ancestor = matching->path[length];
  copy->first_open = matching->path[length + 1]->first_open;
  EACH_BIT (i, low_bits(matching->rule->length) & ~image)
    if (!original_move(explorer->space, copy, matching->rule->body[i]))
      return false;
  if (explorer->copy_count < COUNT_OF(explorer->copies))
    explorer->copies[explorer->copy_count++] = *copy;
  return true;
}

/* The first `length` literals lie on those in `image`. The parent has seen the copies of its
 * ancestors that leave out the last literal. */
static bool extend_copy(Matching *matching, size_t length, Word image, bool moved) {
  const Rule *rule = matching->rule;
  size_t last = rule->length - 1U;
  if (moved && (image >> last || length == last) && !note_copy(matching, length, image))
    return false;
  bool open = true;
  EACH_BIT (i, length < last ? low_bits(rule->length) & ~image : 0) {
    if (!open || rule->body[i].predicate != rule->body[length].predicate)
      continue;
    VarSet mapped = 0;
    if (map_literal(matching, &rule->body[length], &rule->body[i], &mapped))
      open = extend_copy(matching, length + 1, image | BIT(i), moved || i != length);
    EACH_BIT (variable, mapped) {
      matching->copy.originals[matching->images[variable]] = OUTSIDE;
      matching->images[variable] = OUTSIDE;
    }
  }
  return open;
}

bool explorer_find_copies(Explorer *explorer, const Node *node) {
  explorer->copy_count = 0;
  if (!pruning_on(explorer->run, PRUNE_RENAMING))
    return true;
  Matching matching;
  matching.explorer = explorer;
  matching.rule = &node->draft.rule;
  for (const Node *step = node; step; step = step->parent)
    matching.path[step->draft.rule.length] = step;
  memset(matching.images, OUTSIDE, sizeof matching.images);
  for (uint8_t variable = 0; variable < matching.rule->head.arity; variable++)
    matching.images[variable] = variable;
  memcpy(matching.copy.originals, matching.images, sizeof matching.images);
  return extend_copy(&matching, 0, 0, false);
}

static bool survives_copies(Explorer *explorer, Move *move, unsigned length) {
  Word cover = move->cover;
  for (size_t i = 0; i < explorer->copy_count; i++) {
    const Move *original = original_move(explorer->space, &explorer->copies[i], move->literal);
    if (!original)
      return false;
    move->cover &= original->cover;
  }
  return move->cover == cover || explorer_wants(explorer, move->cover, length);
}

void explorer_apply_copies(Explorer *explorer, const Node *node) {
  if (!explorer->copy_count)
    return;
  size_t kept = 0;
  VEC_EACH (move, explorer->moves)
    if (survives_copies(explorer, move, node->draft.rule.length + 1U))
      explorer->moves.items[kept++] = *move;
  count_pruned(explorer->run, PRUNE_RENAMING, explorer->moves.count - kept);
  explorer->moves.count = kept;
}
