/* PRUNE_RENAMING, for a depth-first search over bodies that leaves a move to the first branch that
 * takes it. What an ancestor knows of its moves holds for every copy of its body within a
 * descendant's.
 *
 * An ancestor has dropped a move, or taken it in an earlier branch, only if no wanted rule that is
 * still to come contains its body and that literal, under any names. Of the paths to the renamings
 * of one rule, the first in the order of branches passes every such test, so none is lost. */
#ifndef LAKATOS_SEARCH_RENAMING_H
#define LAKATOS_SEARCH_RENAMING_H

#include "space/space.h"

enum { MOST_COPIES = 32 };

/* A node's moves, by literal. */
typedef struct MoveIndex {
  const struct MoveIndex *parent;
  size_t first_allowed; /* the parent's moves before this are left to earlier branches */
  const Move *moves;
  uint32_t *slots, mask; /* a hash table of the moves, numbered from 1 */
} MoveIndex;

/* An ancestor's body, renamed, within the body of the node being made. */
typedef struct {
  const MoveIndex *ancestor;
  size_t first_allowed;
  uint8_t originals[MAX_VARS];
} BodyCopy;

typedef struct {
  BodyCopy items[MOST_COPIES];
  size_t count;
} BodyCopies;

/* There must be a move. */
void move_index_fill(MoveIndex *index, Arena *arena, const Move *moves, size_t count);
/* Returns false if a renaming of the body comes earlier in the search, or is not wanted. The node's
 * index need not be filled yet. The `exempt` literals of the body count as open everywhere. */
bool find_copies(const Space *space, const Rule *rule, const MoveIndex *node, Word exempt,
                 BodyCopies *copies);
/* The ancestor's move for a literal of the descendant, or NULL if that is closed to the path. */
const Move *original_move(const Space *space, const BodyCopy *copy, Literal literal);

#endif
