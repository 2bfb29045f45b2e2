/* Making the nodes of a pricing pass, on one thread.
 *
 * A node is a rule body. It keeps no table of bindings, but one witness for each priced positive
 * that it covers and for a few negatives: a binding of its variables that satisfies the body. */
#ifndef LAKATOS_SEARCH_FLAT_EXPLORER_H
#define LAKATOS_SEARCH_FLAT_EXPLORER_H

#include "search/driver.h"
#include "search/flat/pricing.h"
#include "search/witnesses.h"

enum { MOST_COPIES = 32 };

typedef const Term *Witness;

typedef struct Node {
  TreeNode tree;
  Draft draft;
  const struct Node *parent;
  size_t first_open; /* the parent's moves before this are left to earlier branches */
  VacuousGroups vacuous;
  Word cover;
  const Witness *positives; /* NULL for one that an unfinished call leaves in doubt */
  Witness negatives[MOST_WITNESSES];
  WitnessSet witnessed; /* the slots of `negatives` in use */
  size_t cursor; /* the counterexamples before this are witnessed or known not to be covered */
  Move *moves;   /* the branches come first */
  size_t move_count;
  const Witness **branch_positives;
  uint32_t *lookup, lookup_mask; /* a hash table of the moves, numbered from 1 */
} Node;

/* An ancestor's body, renamed, within the body of the node being made. */
typedef struct {
  const Node *ancestor;
  size_t first_open;
  uint8_t originals[MAX_VARS];
} Copy;

typedef struct {
  Move move;
  const Witness *positives;
  int64_t rank;
} Branch;

typedef struct {
  const Pricing *pricing;
  const Space *space;
  Run *run;
  Turn *turn;
  PassResult *result; /* of the turn */
  Solver solver;
  SpaceScratch scratch;
  Prices prices;
  int64_t byte_prices[MOST_PRICED / 8][256]; /* the sum for each byte of a cover */
  Moves moves;
  VEC(Branch) branches;
  Copy copies[MOST_COPIES];
  size_t copy_count;
} Explorer;

/* For an explorer that is all zeroes. */
void explorer_init(Explorer *explorer, const Pricing *pricing);
void explorer_set_prices(Explorer *explorer, const Prices *prices);
void explorer_free(Explorer *explorer);

/* These return NULL for a node without branches. */
Node *explorer_root(Explorer *explorer, size_t start);
Node *explorer_child(Explorer *explorer, const Node *parent, size_t branch);

/* A draft with one more literal, and the plans for it, each made when first needed. */
typedef struct {
  Explorer *explorer;
  const Rule *rule;
  Step step; /* the last literal, after all the others */
  bool has_part, has_whole;
  Plan part, whole;
  Recall part_recall, whole_recall;
} Extension;

void extension_start(Extension *extension, Explorer *explorer, const Rule *rule, size_t old_vars);
/* Whether the last literal holds under a witness of the others; if so, extends the witness. */
bool extension_keeps(Extension *extension, Witness *witness);
/* Solves again for the witness's example. */
Truth extension_repair(Extension *extension, Witness *witness);
Truth extension_solve(Extension *extension, const Example *example, Witness *witness);

/* Takes a complete draft without a negative witness. Finds it one, or else proposes it. Returns
 * whether its specialisations are worth searching. */
bool explorer_judge(Explorer *explorer, Node *node, Extension *extension);
/* Proposes the wanted consistent rules that a complete draft with loose thresholds stands for. */
void explorer_tighten(Explorer *explorer, const Node *node);

/* Returns false if a renaming of the node's body comes earlier in the search, or is not wanted. */
bool explorer_find_copies(Explorer *explorer, const Node *node);
/* Narrows `explorer->moves` by what the copies show. */
void explorer_apply_copies(Explorer *explorer, const Node *node);
void node_index_moves(Explorer *explorer, Node *node);

/* Whether pooled rules can stand in for every rule of this size or more that contains the node. */
bool explorer_outdone(Explorer *explorer, const Node *node, Extension *extension, unsigned size);

/* Chooses the node's branches from `explorer->moves`, and stores both in the node. Returns
 * whether there are any. */
bool choose_branches(Explorer *explorer, Node *node);

static inline int64_t explorer_price(const Explorer *explorer, Word cover) {
  int64_t price = explorer->prices.slack;
  for (size_t byte = 0; byte < MOST_PRICED / 8; byte++)
    price += explorer->byte_prices[byte][cover >> 8 * byte & 255];
  return price;
}

static inline const Example *priced_positive(const Explorer *explorer, size_t index) {
  return &explorer->pricing->positives.items[explorer->prices.positives[index]];
}

/* Adding a literal only raises the size and loses positives, so if a body of this length and
 * cover is not worth its price, then neither is any that it subsumes. */
static inline bool worth_its_price(const Explorer *explorer, Word cover, unsigned length) {
  return (length + 1) * UNIT < explorer_price(explorer, cover);
}

/* Whether it is also short enough for this pass. If only that is amiss, the pass is cut. */
static inline bool explorer_wants(Explorer *explorer, Word cover, unsigned length) {
  const Pricing *pricing = explorer->pricing;
  if (pruned_if(explorer->run, PRUNE_PRICES, !worth_its_price(explorer, cover, length)))
    return false;
  if (length <= pricing->longest)
    return true;
  explorer->result->cut |= length <= explorer->space->openings.items[pricing->head].max_body;
  return false;
}

#endif
